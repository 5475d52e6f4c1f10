//! What is believed about a crash before the search starts, whatever the source.

mod matching;
mod trace;

use reenact_crash::{Condition, Trigger};
use reenact_ui::{Action, Run, Screen, Step};

pub(crate) use self::matching::{LEAST_FIT, Subject, shows};
use crate::lexicon::{Term, agreement, terms};

/// Prior knowledge: from the trace, the app's code, a written report, or the user.
///
/// A hint orders the search and never prunes it, so a wrong one costs actions but no result. No
/// hint lifts a ban of the [`Config`](crate::Config), or opens a link that it does not allow.
///
/// A *confidence* runs from 0, for a guess, to 1, for as good as sure. A *page* is the class of an
/// activity, a fragment or a dialog, by its full or its simple name.
///
/// ```
/// use reenact_crash::Trigger;
/// use reenact_explore::{ActionHint, Hints};
/// use reenact_ui::{Action, Key};
///
/// let add = ActionHint::new().with_id("add").with_page("org.example.MainActivity");
/// let save = ActionHint::new().with_label("Save").with_kind(Trigger::MenuItem);
/// let from_code = Hints::new()
///     .with_page("org.example.EditActivity", 0.9)
///     .with_link(add, "org.example.EditActivity", 1.0)
///     .with_trigger(save, 0.8);
///
/// let from_report = Hints::new()
///     .with_waypoint(ActionHint::new().with_label("new note"))
///     .with_waypoint(ActionHint::new().with_action(Action::type_text("0")).with_label("size"))
///     .with_waypoint(ActionHint::new().with_action(Action::Key { key: Key::BACK }));
///
/// let hints = from_code.merge(from_report);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub(crate) triggers: Vec<(ActionHint, f64)>,
    pub(crate) pages: Vec<(String, f64)>,
    pub(crate) links: Vec<(ActionHint, String, f64)>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) values: Vec<Value>,
    /// Each way is a list of waypoints.
    pub(crate) ways: Vec<Vec<ActionHint>>,
}

/// A text that may raise the crash.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub(crate) text: String,
    pub(crate) field: ActionHint,
    pub(crate) confidence: f64,
}

/// An action, as far as it is known. Every part may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ActionHint {
    pub(crate) action: Option<Action>,
    pub(crate) kind: Option<Trigger>,
    pub(crate) id: String,
    /// Each as it was given, and as words.
    pub(crate) labels: Vec<(String, Vec<Term>)>,
    pub(crate) page: String,
    pub(crate) wording: Wording,
}

/// How near a hint's labels are to what the widget shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wording {
    Literal,
    #[default]
    Named,
    Loose,
}

/// The search follows this many ways.
pub(crate) const MOST_WAYS: usize = 6;
/// Each way against the one before it.
pub(crate) const NEXT_WAY: f64 = 0.45;
/// What is left of a way's share with each step that follows its end.
const STEP_AFTER: f64 = 0.8;
/// Words that agree with a label this well name it.
const NAMING: f64 = 0.7;

impl Hints {
    /// No knowledge.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a candidate for the last action, the one that raises the crash.
    #[must_use]
    pub fn with_trigger(mut self, action: ActionHint, confidence: f64) -> Self {
        self.triggers.push((action, bounded(confidence)));
        self
    }

    /// Adds a page on which the last action may be done, or whose opening may crash.
    #[must_use]
    pub fn with_page(mut self, page: impl Into<String>, confidence: f64) -> Self {
        self.pages.push((page.into(), bounded(confidence)));
        self
    }

    /// Says that `action`, on [its page](ActionHint::with_page), opens the page `to`.
    ///
    /// The search joins links into routes to the crash's pages, so they may come in any order, and
    /// those that lead elsewhere do no harm.
    #[must_use]
    pub fn with_link(mut self, action: ActionHint, to: impl Into<String>, confidence: f64) -> Self {
        self.links.push((action, to.into(), bounded(confidence)));
        self
    }

    /// Adds a moment, or a state of the device, in which the crash came.
    #[must_use]
    pub fn with_condition(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Adds a text that may raise the crash when it is in `field`. An empty [`ActionHint`] stands
    /// for any field.
    #[must_use]
    pub fn with_value(
        mut self,
        text: impl Into<String>,
        field: ActionHint,
        confidence: f64,
    ) -> Self {
        self.values.push(Value { text: text.into(), field, confidence: bounded(confidence) });
        self
    }

    /// Adds the next step of a described way to the crash.
    ///
    /// The search does waypoints in order, and passes over one that it cannot find. Typing with no
    /// text types a value that fits the field.
    #[must_use]
    pub fn with_waypoint(mut self, action: ActionHint) -> Self {
        match self.ways.last_mut() {
            Some(way) => way.push(action),
            None => self.ways.push(vec![action]),
        }
        self
    }

    /// The hints of both. The waypoints of `other` are a way of their own, and the search follows
    /// whichever fits the screen. A later way counts a little less, and only the first six count.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        self.triggers.extend(other.triggers);
        self.pages.extend(other.pages);
        self.links.extend(other.links);
        self.values.extend(other.values);
        self.ways.extend(other.ways);
        self.ways.truncate(MOST_WAYS);
        self.conditions.extend(other.conditions);
        self
    }
}

impl Hints {
    pub(crate) fn waypoints(&self) -> impl Iterator<Item = &ActionHint> {
        self.ways.iter().flatten()
    }

    /// How nearly the run ends as one of the ways does, from 0 to 1.
    pub(crate) fn share_met(&self, run: &Run) -> f64 {
        let shares =
            (0..).zip(&self.ways).map(|(rank, way)| share_met(way, run) * NEXT_WAY.powi(rank));
        shares.fold(0.0, f64::max)
    }
}

/// The share of its waypoints that the run meets in order, lessened for each step after them.
fn share_met(way: &[ActionHint], run: &Run) -> f64 {
    // For each place, the most waypoints before it that have been met. The last counts double.
    let mut met = vec![0.0_f64; way.len() + 1];
    let mut best: f64 = 0.0;
    for (screen, step, _) in run.transitions() {
        // People seldom say that they pressed Enter, or left the page.
        best *= if matches!(step.action(), Action::Key { .. }) { 1.0 } else { STEP_AFTER };
        for place in (0..way.len()).rev().filter(|&it| way[it].is_met_by(screen, step)) {
            let count = met[place] + if place + 1 == way.len() { 2.0 } else { 1.0 };
            met[place + 1..].iter_mut().for_each(|most| *most = count.max(*most));
            best = best.max(count);
        }
    }
    best / (way.len() + 1) as f64
}

impl ActionHint {
    /// Any action, anywhere.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what is done: a tap, typing, Back, a rotation or any other action.
    #[must_use]
    pub fn with_action(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }

    /// Sets the kind of control: a menu item, a preference, a dialog's button, a row.
    #[must_use]
    pub fn with_kind(self, kind: Trigger) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Sets the widget's resource name or test tag, as in `save`. A list's id stands for its rows.
    ///
    /// A menu item or a preference does not show its id on the screen, so give its label too.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Adds a text that the widget may show, or words for it. An exact label counts most; other
    /// words are matched by stem and meaning, with the widget's label and with its id.
    #[must_use]
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        let label = label.into();
        let words = terms(&label);
        self.labels.push((label, words));
        self
    }

    /// Says that its labels are the app's own texts, so that other words count for little.
    #[must_use]
    pub fn literally(self) -> Self {
        Self { wording: Wording::Literal, ..self }
    }

    /// Says that its labels are a person's words, which may hold more than the widget's own.
    #[must_use]
    pub fn loosely(self) -> Self {
        Self { wording: Wording::Loose, ..self }
    }

    /// Whether one of its labels says what `text` does, by stem or by meaning.
    pub fn is_named_by(&self, text: &str) -> bool {
        let found = terms(text);
        self.labels.iter().any(|(_, words)| agreement(words, &found) >= NAMING)
    }

    /// Whether the step, done on this screen, is likelier than not to be what the hint means.
    pub fn is_met_by(&self, screen: &Screen, step: &Step) -> bool {
        let widget = step.target(screen).filter(|_| step.action().needs_widget());
        Subject::new(screen, screen.page_type(), step.action(), widget).fit(self) > LEAST_FIT
    }

    /// Sets the page on which it is done.
    #[must_use]
    pub fn with_page(self, page: impl Into<String>) -> Self {
        Self { page: page.into(), ..self }
    }
}

/// What is not a number is no confidence at all.
fn bounded(confidence: f64) -> f64 {
    if confidence > 0.0 { confidence.min(1.0) } else { 0.0 }
}
