//! The kind of action that a trace's framework frames give away.

use reenact_crash::{Condition, Trigger};
use reenact_ui::{Action, Flag, Offer, PageType, Screen, Widget};

use super::conventions::is_covered;
use super::each;
use crate::role::Role;
use crate::scorer::from_odds;
use crate::sight::is_option;
use crate::{Aim, Goal, Scorer};

/// An action of another kind than the trace's.
const WRONG_ACTION: f64 = 0.01;
/// The right action on another kind of widget. Apps wrap and forward, so it is not ruled out.
const WRONG_WIDGET: f64 = 0.15;
const RIGHT_WIDGET: f64 = 2.0;
/// With no trigger, how much rarer than taps the other actions are as a cause.
const RARE_ACTION: f64 = 0.08;
/// A trace of the lifecycle has no touch behind it.
const NO_TOUCH: f64 = 0.03;
/// What closes a screen is best tried when the rest of it is done.
const CLOSES: f64 = 0.9;
/// A backdrop, or what lies under an open drawer.
const BEHIND: f64 = 0.1;

const LIFECYCLE: [Condition; 6] = [
    Condition::Launch,
    Condition::Enter,
    Condition::Leave,
    Condition::Rotation,
    Condition::Background,
    Condition::ProcessDeath,
];

/// Favours the action and the kind of widget that the trace's framework frames show: a long press,
/// a menu item, a dialog's button, a row.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TriggerKind;

impl Scorer for TriggerKind {
    fn name(&self) -> &str {
        "trigger"
    }

    fn aim(&self) -> Aim {
        Aim::Hit
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        // Every menu item and preference is clicked too; the narrower trigger says more.
        let mut triggers = goal.triggers().to_vec();
        if triggers.iter().any(|trigger| !matches!(trigger, Trigger::Click | Trigger::Touch)) {
            triggers.retain(|trigger| !matches!(trigger, Trigger::Click | Trigger::Touch));
        }
        let from_lifecycle = LIFECYCLE.into_iter().any(|condition| goal.hints(condition));
        let page_type = screen.page_type();
        each(screen, offers, |offer, widget| {
            let is_tap = *offer.action() == Action::Tap;
            let retreats = is_tap && Role::of(screen, widget) == Role::Retreat;
            let fits = triggers.iter().map(|&t| fit(t, offer.action(), screen, page_type, widget));
            let odds = fits.reduce(f64::max).unwrap_or(match () {
                () if retreats && goal.hints(Condition::Leave) => 1.0,
                () if from_lifecycle => NO_TOUCH * if is_tap { 1.0 } else { RARE_ACTION },
                () if is_tap => 1.0,
                () => RARE_ACTION,
            });
            let order = if retreats { CLOSES } else { 1.0 };
            from_odds(odds * order * if is_covered(screen, offer, widget) { BEHIND } else { 1.0 })
        })
    }
}

fn fit(
    trigger: Trigger,
    action: &Action,
    screen: &Screen,
    page_type: PageType,
    widget: Widget<'_>,
) -> f64 {
    let on = |right: bool| if right { RIGHT_WIDGET } else { WRONG_WIDGET };
    let near = |words: &[&str]| {
        let mut around = std::iter::once(widget).chain(widget.ancestors().take(4));
        around.any(|w| words.iter().any(|word| w.id().to_lowercase().contains(word)))
    };
    match (trigger, action) {
        (Trigger::Click | Trigger::Touch, Action::Tap)
        | (Trigger::LongClick, Action::LongPress)
        | (Trigger::TextChange, Action::Type { .. })
        | (Trigger::Scroll | Trigger::Swipe, Action::Scroll { .. } | Action::Swipe { .. }) => 1.0,
        (Trigger::MenuItem, Action::Tap) => {
            on(page_type == PageType::Menu || near(&["toolbar", "action", "menu", "nav"]))
        }
        (Trigger::MenuOpen, Action::Tap) => on(Role::of(screen, widget) == Role::Menu),
        (Trigger::Preference, Action::Tap) => {
            on(is_option(widget) || page_type == PageType::Dialog)
        }
        (Trigger::DialogButton, Action::Tap) => on(page_type == PageType::Dialog),
        (Trigger::ListRow, Action::Tap) => on(widget.row().is_some()),
        (Trigger::Toggle, Action::Tap) => on(widget.subtree().any(|part| part.is(Flag::Checkable))),
        (Trigger::Tab, Action::Tap) => on(near(&["tab", "nav"])),
        (Trigger::Back, Action::Tap) if Role::of(screen, widget) == Role::Retreat => 0.5,
        (Trigger::MenuOpen, Action::LongPress)
        | (Trigger::Touch | Trigger::Tab, Action::Scroll { .. } | Action::LongPress)
        | (Trigger::TextChange | Trigger::EditorAction, Action::Tap) => WRONG_WIDGET,
        _ => WRONG_ACTION,
    }
}
