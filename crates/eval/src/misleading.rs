//! Hints that are wrong on purpose.

use reenact_crash::{Clues, Condition, Crash, Trigger};
use reenact_device::Device;
use reenact_explore::{ActionHint, Hints};
use reenact_ui::Action;

const KINDS: [Trigger; 3] = [Trigger::LongClick, Trigger::MenuItem, Trigger::Scroll];
const CONDITIONS: [Condition; 4] =
    [Condition::Rotation, Condition::DarkTheme, Condition::Background, Condition::Leave];

/// One sure hint of every sort: a page, a kind of action and a condition that the trace does not
/// show, a value, and a widget of the first screen as the trigger, a link and a waypoint.
pub(crate) fn hints(crash: &Crash, device: &mut dyn Device, seed: u64) -> Hints {
    let app = device.app().clone();
    let clues = Clues::of(crash, Some(app.package()), app.activities());
    let is_named = |activity: &str| clues.pages().iter().any(|page| page.class() == activity);
    let page = pick(app.activities().iter().filter(|it| !is_named(it)), seed);
    let kind = pick(KINDS.into_iter().filter(|it| !clues.triggers().contains(it)), seed);
    let condition =
        pick(CONDITIONS.into_iter().filter(|it| !clues.conditions().contains(it)), seed);

    let mut hints = Hints::new().with_value("decoy", ActionHint::new(), 1.0);
    if let Some(page) = page {
        hints = hints.with_page(page, 1.0);
    }
    if let Some(kind) = kind {
        hints = hints.with_trigger(ActionHint::new().with_kind(kind), 1.0);
    }
    if let Some(condition) = condition {
        hints = hints.with_condition(condition);
    }
    let Ok(first) = device.restart() else { return hints };
    let labelled = first.screen().widgets().filter(|it| it.takes_touch() && !it.label().is_empty());
    if let Some(widget) = pick(labelled, seed) {
        let tap = ActionHint::new().with_action(Action::Tap).with_label(widget.label());
        hints = hints.with_trigger(tap.clone(), 1.0).with_waypoint(tap.clone());
        if let Some(page) = page {
            hints = hints.with_link(tap, page, 1.0);
        }
    }
    hints
}

fn pick<T>(items: impl Iterator<Item = T>, seed: u64) -> Option<T> {
    let mut items: Vec<_> = items.collect();
    let place = seed.checked_rem(items.len() as u64)?;
    Some(items.swap_remove(place as usize))
}
