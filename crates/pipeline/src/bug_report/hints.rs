//! A report's words and breadcrumbs as hints for the search, and what came of each.

use reenact_crash::{Condition, Crumb, Trigger};
use reenact_device::App;
use reenact_explore::{ActionHint, AppGraph, Hints};
use reenact_replay::{HintUse, Outcome, ToldHint};
use reenact_scenario::{Act, Target, WrittenStep};
use reenact_ui::{Action, Direction, Orientation, Screen, Step, Zoom};

use super::BugReport;

/// The last written step as the trigger. People tell what they did after it, too.
const LAST_STEP: f64 = 0.5;
/// Back or a rotation can be done anywhere, so it must not come before the steps that lead to it.
const LAST_EVENT: f64 = 0.04;
const WRITTEN_VALUE: f64 = 0.8;
/// The last crumb may be older than the step that crashed, which had no time to leave one.
const LAST_CRUMB: f64 = 0.8;
const TURN: Action = Action::Rotate { orientation: Orientation::Landscape };

/// What a report says, in the search's terms.
#[derive(Default)]
pub(crate) struct Reading {
    /// One for each way, the one to believe most first.
    pub(crate) ways: Vec<Hints>,
    /// The widgets that the first way names, in its order.
    pub(crate) names: Vec<ActionHint>,
    /// Each thing that was said, with the actions that would do it.
    told: Vec<(String, Vec<ActionHint>)>,
}

impl Reading {
    pub(crate) fn of(report: &BugReport, app: &App) -> Self {
        let mut reading = Self::default();
        report.ways.iter().for_each(|way| reading.add_way(way));
        if let Some(way) = report.ways.first() {
            reading.names =
                way.iter().filter(|it| matches!(it.target, Target::Words(_))).map(widget).collect();
            reading.add_way_with_little_memory(way);
        }
        reading.add_trail(&report.context.trail, app);
        report.context.conditions.iter().for_each(|&condition| reading.add_condition(condition));
        reading
    }

    fn add_way(&mut self, way: &[WrittenStep]) {
        let (mut hints, mut last) = (Hints::new(), None);
        for step in way {
            let Some(hint) = written(step) else { continue };
            match &step.act {
                Act::Type(Some(text)) => {
                    hints = hints.with_value(text, widget(step), WRITTEN_VALUE)
                }
                Act::Device(action) => {
                    if let Some(condition) = state(action) {
                        hints = hints.with_condition(condition);
                    }
                }
                _ => {}
            }
            hints = hints.with_waypoint(hint.clone());
            self.note(&step.text, &hint);
            last = match step.target {
                Target::Any if way.len() > 1 => Some((hint, LAST_EVENT)),
                Target::Row => None,
                _ => Some((hint, LAST_STEP)),
            };
        }
        if let Some((hint, confidence)) = last {
            hints = hints.with_trigger(hint, confidence);
        }
        self.ways.push(hints);
    }

    /// The reporter's phone may have ended the app's pages while it was away.
    fn add_way_with_little_memory(&mut self, way: &[WrittenStep]) {
        if way.iter().any(|step| step.act == Act::Device(Action::Background)) {
            let first = ActionHint::new().with_action(Action::DontKeepActivities { on: true });
            let steps = std::iter::once(first).chain(way.iter().filter_map(written));
            self.ways.push(steps.fold(Hints::new(), Hints::with_waypoint));
        }
    }

    fn add_trail(&mut self, trail: &[Crumb], app: &App) {
        let (mut hints, mut page, mut last) = (Hints::new(), None, None);
        for crumb in trail {
            let hint = match crumb {
                Crumb::Screen(name) if is_foreign(name, app) => continue,
                Crumb::Screen(name) => {
                    let is_start =
                        page.is_none() && app.launcher().is_some_and(|it| is_named(it, name));
                    // With no tap before it, its name is all that is known of the way there.
                    if last.take().is_none() && !is_start {
                        let opening = ActionHint::new().with_action(Action::Tap);
                        hints = hints.with_waypoint(opening.with_label(page_words(name)));
                    }
                    if let Some(from) = page.replace(name) {
                        hints = hints.with_link(ActionHint::new().with_page(from), name, 1.0);
                    }
                    self.note(&crumb.to_string(), &ActionHint::new().with_page(name));
                    continue;
                }
                Crumb::Tap(id) => {
                    ActionHint::new().with_action(Action::Tap).with_id(id).with_label(id)
                }
                Crumb::Scroll(id) => ActionHint::new().with_kind(Trigger::Scroll).with_id(id),
                Crumb::Rotation => ActionHint::new().with_action(TURN),
                Crumb::Background => ActionHint::new().with_action(Action::Background),
                _ => continue,
            };
            hints = hints.with_waypoint(hint.clone());
            self.note(&crumb.to_string(), &hint);
            last = Some(hint);
        }
        if let Some(page) = page {
            hints = hints.with_page(page, LAST_CRUMB);
        }
        if let Some(hint) = last {
            hints = hints.with_trigger(hint, LAST_CRUMB);
        }
        self.ways.push(hints);
    }

    fn add_condition(&mut self, condition: Condition) {
        let (text, action) = match condition {
            Condition::Offline => ("The device was offline", Action::Offline { on: true }),
            Condition::DarkTheme => ("The dark theme was on", Action::DarkMode { on: true }),
            _ => ("The device was in landscape", TURN),
        };
        self.ways.push(Hints::new().with_condition(condition));
        self.note(text, &ActionHint::new().with_action(action));
    }

    /// One clause may give several steps, and a title may say again what the list has said.
    fn note(&mut self, text: &str, hint: &ActionHint) {
        match self.told.iter_mut().find(|(known, _)| known == text) {
            Some((_, hints)) => hints.push(hint.clone()),
            None => self.told.push((text.to_owned(), vec![hint.clone()])),
        }
    }

    /// What became of each thing that was said. `hide` takes secrets out of its words.
    pub(crate) fn uses(
        &self,
        outcome: &Outcome,
        graph: &AppGraph,
        hide: impl Fn(&str) -> String,
    ) -> Vec<ToldHint> {
        let told = self.told.iter().map(|(text, hints)| {
            let meets = |(screen, step, _): (&Screen, &Step, _)| {
                hints.iter().any(|it| it.is_met_by(screen, step))
            };
            let used = match &outcome.replay {
                Some(replay) if replay.run().transitions().any(meets) => HintUse::InSteps,
                _ if graph.transitions().any(|(from, step, to)| meets((from, step, to))) => {
                    HintUse::Tried
                }
                _ => HintUse::NotUsed,
            };
            ToldHint::new(hide(text), used)
        });
        told.collect()
    }
}

/// `None` for what a stranger's text may not ask for, such as a link or a file.
fn written(step: &WrittenStep) -> Option<ActionHint> {
    let hint = widget(step);
    Some(match &step.act {
        Act::Touch if step.target == Target::Menu => hint.with_kind(Trigger::MenuOpen),
        Act::Touch if step.target == Target::Row => hint.with_kind(Trigger::ListRow),
        Act::Touch => hint.with_action(Action::Tap),
        Act::LongTouch => hint.with_action(Action::LongPress),
        Act::Type(text) => hint.with_action(Action::type_text(text.clone().unwrap_or_default())),
        Act::Swipe(Some(direction)) => hint.with_action(Action::Swipe { direction: *direction }),
        Act::Swipe(None) => hint.with_kind(Trigger::Swipe),
        Act::Scroll(direction) => {
            hint.with_action(Action::Scroll { direction: direction.unwrap_or(Direction::Down) })
        }
        Act::Pinch(zoom) => hint.with_action(Action::Pinch { zoom: zoom.unwrap_or(Zoom::In) }),
        Act::Key(key) => hint.with_action(Action::Key { key: *key }),
        Act::Rotate(_) => hint.with_action(TURN),
        Act::Device(Action::OpenLink { .. } | Action::PutFile { .. }) => return None,
        Act::Device(action) => hint.with_action(action.clone()),
        _ => return None,
    })
}

fn widget(step: &WrittenStep) -> ActionHint {
    match &step.target {
        Target::Words(words) => {
            let choices = words.split(" or ").filter(|it| it != words);
            choices.fold(ActionHint::new().with_label(words), ActionHint::with_label).loosely()
        }
        _ => ActionHint::new(),
    }
}

/// The state that an action leaves the device in.
fn state(action: &Action) -> Option<Condition> {
    match action {
        Action::Offline { on: true } => Some(Condition::Offline),
        Action::DarkMode { on: true } => Some(Condition::DarkTheme),
        Action::DenyPermissions => Some(Condition::PermissionDenied),
        Action::DontKeepActivities { on: true } => Some(Condition::ProcessDeath),
        _ => None,
    }
}

/// A log has the activities of every app.
fn is_foreign(name: &str, app: &App) -> bool {
    let is_own =
        name.starts_with(app.package()) || app.activities().iter().any(|it| is_named(it, name));
    name.contains('.') && !name.ends_with("Fragment") && !is_own
}

fn is_named(class: &str, name: &str) -> bool {
    class == name || class.rsplit('.').next() == Some(name)
}

fn page_words(name: &str) -> &str {
    let simple = name.rsplit('.').next().unwrap_or(name);
    simple.trim_end_matches("Activity").trim_end_matches("Fragment")
}
