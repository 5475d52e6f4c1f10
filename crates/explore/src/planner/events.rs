//! What can be done on a screen though no widget offers it: keys, gestures, turning, leaving, links.

use reenact_crash::Condition;
use reenact_device::Input;
use reenact_ui::{Action, Direction, Flag, Key, Orientation, PageType, Screen, Step, Widget};

use super::weights::Weights;
use crate::Goal;
use crate::goal::simple_name;
use crate::hints::Subject;
use crate::lexicon::{agreement, terms};
use crate::role::Role;
use crate::scorer::to_odds;
use crate::snapshot::{Snapshot, is_option};

/// Where the hints show a touch as well, an event only prepares it.
const BESIDE_TOUCH: f64 = 0.2;
/// A swipe or a tap on a row is one of many that fit a hint, where a key is the only one.
const ONE_OF_MANY: f64 = 0.03;
/// An event while the crash's fragment is on show, against one elsewhere in its activity.
const ON_FRAGMENT: f64 = 5.0;
/// The odds that one opens something, where it is likely to and where it is not.
const OPENS: f64 = 1.0;
const MAY_OPEN: f64 = 0.1;
const SELDOM_OPENS: f64 = 0.01;
/// A gesture that no widget offers is tried on this many widgets of a screen.
const MOST_TARGETS: usize = 8;

pub(super) struct Event {
    pub(super) step: Step,
    /// The odds that it raises the crash, and that it opens something.
    pub(super) hit: f64,
    pub(super) open: f64,
}

/// The events that the device can do on this screen.
pub(super) fn on(goal: &Goal, weights: &Weights, snapshot: &Snapshot) -> Vec<Event> {
    let screen = &snapshot.screen;
    let page_type = screen.page_type();
    let mut steps =
        [of_device(goal, screen), gestures(goal, screen), hinted(goal, screen)].concat();
    steps.extend(snapshot.cross_scrolls().map(|step| (step, weights.cross_scroll)));
    let is_possible = |step: &Step| {
        let input = Input::for_step(step);
        input.is_some_and(|input| input.needs().is_none_or(|needed| goal.supports(needed)))
    };
    let by_part = if goal.shows_part(screen) { ON_FRAGMENT } else { 1.0 };
    let event = |(step, open): (Step, f64)| {
        let step = step.locate(screen).filter(is_possible)?;
        let widget = step.target(screen).filter(|_| step.action().needs_widget());
        let subject = Subject::new(screen, page_type, step.action(), widget);
        let triggers = goal.hints().triggers.iter().filter(|(hint, _)| hint.names_action());
        let by_trigger = triggers.map(|(hint, confidence)| confidence * subject.fit(hint));
        let by_trigger =
            by_trigger.fold(0.0, f64::max) * if widget.is_some() { ONE_OF_MANY } else { 1.0 };
        let fit = by_trigger.max(by_condition(goal, screen, step.action())) * by_part;
        Some(Event { step, hit: weights.event.max(weights.hinted_event * fit), open })
    };
    steps.into_iter().filter_map(event).collect()
}

/// How well the event fits the hinted conditions, from 0 to 1.
fn by_condition(goal: &Goal, screen: &Screen, action: &Action) -> f64 {
    use Condition::*;
    let signs: &[(Condition, f64)] = match action {
        Action::Key { key: Key::BACK } if goal.is_crash_page(screen) => &[(Leave, 0.3)],
        Action::Key { key: Key::BACK } => &[(Leave, 0.3), (ActivityResult, 1.0)],
        Action::Rotate { .. } => &[(Rotation, 1.0), (Leave, 0.05)],
        Action::DarkMode { .. } => &[(DarkTheme, 0.02), (Rotation, 0.02)],
        Action::Background => &[(Background, 1.0), (Leave, 0.1)],
        Action::ProcessDeath => &[(ProcessDeath, 0.5), (Rotation, 0.05), (Background, 0.05)],
        Action::Relaunch { .. } => &[(Launch, 1.0), (Offline, 0.3)],
        _ => &[],
    };
    let fits = signs.iter().filter(|(sign, _)| goal.expects(*sign)).map(|(_, fit)| *fit);
    let expects_touch = goal.hints().triggers.iter().any(|(hint, _)| hint.kind.is_some());
    fits.fold(0.0, f64::max) * if expects_touch { BESIDE_TOUCH } else { 1.0 }
}

/// Each with its odds of opening something.
fn of_device(goal: &Goal, screen: &Screen) -> Vec<(Step, f64)> {
    let key = |key| Action::Key { key };
    let mut actions = vec![
        (key(Key::BACK), 0.0),
        (Action::Rotate { orientation: Orientation::Landscape }, 0.0),
        (Action::DarkMode { on: true }, 0.0),
        (Action::Background, 0.0),
        (Action::ProcessDeath, 0.0),
        (Action::Relaunch { clear_data: false }, 0.0),
    ];
    if goal.expects(Condition::Offline) || goal.expects(Condition::Launch) {
        actions.push((Action::Relaunch { clear_data: true }, 0.0));
    }
    if screen.widgets().any(|widget| widget.is(Flag::Editable)) {
        actions.push((key(Key::ENTER), SELDOM_OPENS));
    }
    let opens_menu = |it: Widget<'_>| it.takes_touch() && Role::of(screen, it) == Role::Menu;
    if screen.page_type() == PageType::General && !screen.widgets().any(opens_menu) {
        // An app from before the app bar shows its menu for this key alone.
        let has_bar =
            screen.widgets().any(|it| it.id().contains("bar") && it.children().count() > 0);
        actions.push((key(Key::MENU), if has_bar { SELDOM_OPENS } else { OPENS }));
        if screen.widgets().any(|widget| widget.class().ends_with("DrawerLayout")) {
            actions.push((Action::EdgeSwipe { direction: Direction::Right }, MAY_OPEN));
        }
    }
    if goal.config().deep_links {
        let open = |url: &String| (Action::OpenLink { url: url.clone() }, odds_of_link(goal, url));
        actions.extend(goal.app().links().iter().map(open));
    }
    actions.into_iter().map(|(action, open)| (Step::new(action), open)).collect()
}

/// A link leads to its own page, so a hinted one must outweigh the page that it is opened on.
fn odds_of_link(goal: &Goal, url: &str) -> f64 {
    let pages = goal.hints().pages.iter().map(|(page, _)| terms(simple_name(page)));
    let fit = pages.map(|page| agreement(&page, &terms(url))).fold(0.0, f64::max);
    2.0 * to_odds(fit + f64::from(goal.expects(Condition::DeepLink)))
}

/// The ends of each seek bar, and what a list or a bare screen may take though it does not say so.
fn gestures(goal: &Goal, screen: &Screen) -> Vec<(Step, f64)> {
    let mut gestures = Vec::new();
    if !screen.widgets().any(Widget::takes_touch) {
        let leaves = screen.widgets().filter(|it| it.children().next().is_none());
        let allowed = leaves.filter(|leaf| !goal.forbids(*leaf));
        gestures.extend(allowed.take(MOST_TARGETS).map(|leaf| (leaf, Action::Tap)));
    }
    for widget in screen.widgets() {
        if is_slider(widget) {
            gestures.extend([0, 100].map(|percent| (widget, Action::Slide { percent })));
        }
        let mut rows = widget.children().filter(|_| widget.class().ends_with("RecyclerView"));
        let first = rows.find(|row| !row.label().is_empty());
        let Some(row) = first.filter(|row| !goal.forbids(*row) && !is_option(*row)) else {
            continue;
        };
        if !widget.subtree().any(Widget::takes_touch) {
            gestures.push((row, Action::Tap));
        }
        if row.bounds().width() > widget.bounds().width() / 2 {
            let directions = [Direction::Left, Direction::Right];
            gestures.extend(directions.map(|direction| (row, Action::Swipe { direction })));
        }
    }
    let offers = gestures.into_iter().filter_map(|(widget, action)| widget.offer(action));
    offers.map(|offer| (screen.step(&offer), MAY_OPEN)).collect()
}

fn is_slider(widget: Widget<'_>) -> bool {
    ["SeekBar", "RatingBar", "Slider"].iter().any(|class| widget.class().ends_with(class))
}

/// The actions that hints name and no screen offers, such as a volume key or a double tap.
fn hinted(goal: &Goal, screen: &Screen) -> Vec<(Step, f64)> {
    let hints = goal.hints();
    let triggers = hints.triggers.iter().map(|(hint, _)| hint);
    let all = triggers.chain(hints.links.iter().map(|(hint, ..)| hint)).chain(hints.waypoints());
    let mut steps = Vec::new();
    for (hint, action) in all.filter_map(|hint| Some((hint, hint.action.as_ref()?))) {
        let takes: fn(Widget<'_>) -> bool = match action {
            Action::Key { key: Key::HOME | Key::POWER | Key::APP_SWITCH } => continue,
            Action::Key { .. }
            | Action::Wait { .. }
            | Action::EdgeSwipe { .. }
            | Action::DontKeepActivities { on: true } => {
                steps.push(Step::new(action.clone()));
                continue;
            }
            Action::Slide { .. } => is_slider,
            Action::Pick { .. } => |widget| widget.class().ends_with("NumberPicker"),
            Action::DoubleTap | Action::Pinch { .. } | Action::Swipe { .. } => {
                |widget| widget.takes_touch() || widget.children().next().is_none()
            }
            _ => continue,
        };
        let page_type = screen.page_type();
        let fits =
            |it: &Widget<'_>| Subject::new(screen, page_type, action, Some(*it)).fit(hint) > 0.0;
        let mut targets: Vec<_> =
            screen.widgets().filter(|it| takes(*it) && !goal.forbids(*it)).filter(fits).collect();
        let area =
            |it: &Widget<'_>| i64::from(it.bounds().width()) * i64::from(it.bounds().height());
        targets.sort_by_key(|widget| std::cmp::Reverse(area(widget)));
        let offers = targets.into_iter().filter_map(|widget| widget.offer(action.clone()));
        steps.extend(offers.take(MOST_TARGETS).map(|offer| screen.step(&offer)));
    }
    steps.into_iter().map(|step| (step, MAY_OPEN)).collect()
}
