//! What was never seen is not a failure.
//!
//! An invariant speaks only for situations like those that it was learned in. A run is followed
//! for the ways in which it has left them, and each way excuses the invariants that it could
//! rightly break. A surprising result of a familiar action in a familiar situation has no excuse.

use std::collections::BTreeSet;

use crate::changing::{is_calendar_in, is_dated, masked};
use crate::engine::{Formula, Relation, Role, Value, contains};
use crate::facts::split;
use crate::invariant::Scope;
use crate::memory::LONGEST_OUTING;
use crate::model::{Model, State};
use crate::precedents::{Comparison, Departure};
use crate::reading::CURRENCIES;
use crate::trail::{Moment, Trail};
use crate::{Invariant, Method};

/// What a transition does to the rest of the app is not known from fewer runs than this.
const FAMILIAR_RUNS: usize = 4;
/// With fewer runs, a law of change or of the next screen counts only where all is as in training.
const SURE_CHANGE_RUNS: usize = 12;
const SURE_NEXT_RUNS: usize = 16;

pub(crate) struct Excuses<'a> {
    model: &'a Model,
    /// The transition to each moment so far, where it is a known one.
    taken: Vec<Option<usize>>,
    /// The state or the action is unknown.
    is_new: bool,
    /// The state or the transition is.
    is_unseen: bool,
    acted_on_strange_screen: bool,
    since_launch: SinceLaunch,
    /// One for each moment, or none where the oracle has no precedents.
    pub(crate) comparisons: Vec<Comparison>,
}

#[derive(Default)]
struct SinceLaunch {
    /// An unknown transition made this screen what it is.
    strange_screen: bool,
    /// An unfamiliar one may have changed the app's data.
    strange_data: bool,
    /// A number was typed outside the range of those in training.
    extreme_input: bool,
    typed: Vec<Value>,
}

impl<'a> Excuses<'a> {
    pub(crate) fn new(model: &'a Model, trail: &Trail) -> Self {
        let precedents = &model.precedents;
        let comparisons =
            if precedents.is_empty() { Vec::new() } else { precedents.compare(&trail.visits) };
        let since_launch = SinceLaunch::default();
        Self {
            model,
            taken: Vec::new(),
            is_new: false,
            is_unseen: false,
            acted_on_strange_screen: false,
            since_launch,
            comparisons,
        }
    }

    pub(crate) fn advance(&mut self, moment: &Moment<'_>) {
        let taken = self.model.transition_of(moment);
        self.taken.push(taken);
        self.acted_on_strange_screen = self.since_launch.strange_screen;
        let acted = moment.made().is_some();
        self.is_new = moment.state.is_none() || acted && self.model.outcomes(moment).is_empty();
        self.is_unseen = moment.state.is_none() || acted && taken.is_none();
        let Some(made) = moment.made() else {
            self.since_launch = SinceLaunch::default();
            return;
        };
        let since = &mut self.since_launch;
        let (now, before) = (moment.facts(), moment.facts_at(moment.at - 1));
        let did_something = now.head != before.head || now.values != before.values;
        match taken.map(|taken| &self.model.transitions[taken]) {
            Some(known) => {
                since.strange_screen &= known.from == known.to;
                since.strange_data |= did_something && known.runs < FAMILIAR_RUNS;
            }
            None => {
                since.strange_screen |= did_something;
                since.strange_data |= did_something;
            }
        }
        if let Some(typed) = &made.typed {
            since.typed.push(typed.pattern.clone());
            let usual = |n: f64| self.model.typed.is_some_and(|(low, high)| low <= n && n <= high);
            let number = typed.number.as_ref().and_then(Value::as_number);
            since.extreme_input |= number.is_some_and(|number| !usual(number));
        }
    }

    pub(crate) fn departures(&self, moment: &Moment<'_>) -> &[Departure] {
        self.comparisons.get(moment.at).map_or(&[], |comparison| &comparison.departures)
    }

    pub(crate) fn is_new(&self) -> bool {
        self.is_new
    }

    pub(crate) fn is_unseen(&self) -> bool {
        self.is_unseen
    }

    /// Whether the way back to this state was by `via` alone, and by `after` once.
    pub(crate) fn came_by(
        &self,
        moment: &Moment<'_>,
        via: Option<&BTreeSet<usize>>,
        after: Option<usize>,
    ) -> bool {
        let outing = moment.last.map_or(&[][..], |last| &self.taken[last + 1..]);
        if !(2..=LONGEST_OUTING).contains(&outing.len()) {
            return false;
        }
        let is_harmless = |step: usize| via.is_none_or(|via| via.contains(&step));
        let others = outing.iter().filter(|step| !step.is_some_and(is_harmless));
        others.copied().eq(after.map(Some))
    }

    /// Whether breaking this invariant here says nothing about the app.
    pub(crate) fn cover(&self, invariant: &Invariant, moment: &Moment<'_>) -> bool {
        if self.model.method == Method::Paper {
            return false;
        }
        let Some(state) = moment.state.map(|state| &self.model.states[state]) else { return true };
        let (relation, facts) = (&invariant.law.relation, moment.facts());
        if is_due_to_the_clock(relation, self.model, moment)
            || self.is_left_to_precedents(invariant, moment)
        {
            return true;
        }
        let outcomes = &self.model.transitions[self.model.outcomes(moment)];
        let situation = moment.situation();
        let mut alike = outcomes.iter().filter(|known| known.situations.contains(&situation));
        let new_layout =
            state.is_outgrown_by(facts) || !state.orientations[usize::from(facts.sideways)];
        match invariant.scope {
            Scope::State { .. } => self.cover_on_state(relation, state, moment, new_layout),
            Scope::Action { .. } => {
                let goes_down = moment.returned && moment.last != moment.at.checked_sub(1);
                let goes_back = goes_down && outcomes.iter().any(|known| known.goes_back);
                goes_back || new_layout || alike.next().is_none() || self.acted_on_strange_screen
            }
            Scope::Transition { .. } => {
                new_layout
                    || self.since_launch.strange_screen
                    || !alike.any(|known| Some(known.to) == moment.state)
                    || is_at_a_limit(relation, state, moment)
                    || self.left_familiar_ways(moment)
            }
            Scope::Return { .. } => new_layout || is_at_a_limit(relation, state, moment),
            Scope::Page { .. } => false,
        }
    }

    /// A real app has data that no screen shows, and on it many invariants hold only by luck.
    /// These are the ones that the [precedents](crate::precedents) judge better.
    fn is_left_to_precedents(&self, invariant: &Invariant, moment: &Moment<'_>) -> bool {
        let Some(comparison) = self.comparisons.get(moment.at) else { return false };
        let is_unusual = !comparison.is_from_usual_screen;
        let relation = &invariant.law.relation;
        let runs = invariant.support().runs();
        let (widget, attribute) = split(relation.subject());
        // As in `name[3]`, the third widget with that id.
        let is_numbered = widget.ends_with(']');
        match (&invariant.scope, relation) {
            (Scope::State { .. }, Relation::Constant { .. }) if attribute == "present" => {
                is_numbered || moment.facts().features.is_cramped()
            }
            (
                Scope::State { .. },
                Relation::Constant { .. } | Relation::OneOf { .. } | Relation::NonEmpty { .. },
            ) => is_unusual && (is_numbered || widget.contains('/')),
            _ if comparison.is_awaiting && !matches!(invariant.scope, Scope::State { .. }) => true,
            (Scope::Transition { .. }, Relation::Constant { .. })
                if is_numbered || attribute.starts_with("each-") =>
            {
                true
            }
            (Scope::Transition { .. }, Relation::Equal { .. }) if attribute == "present" => true,
            (Scope::Transition { .. }, _) => is_unusual && runs < SURE_CHANGE_RUNS,
            // Back first closes a selection or a second dialog, which seldom shows.
            (Scope::Action { action, .. }, _) if runs < SURE_NEXT_RUNS => {
                action == "pressing back" || self.is_a_variant_of_the_expected(relation, moment)
            }
            _ => false,
        }
    }

    fn is_a_variant_of_the_expected(&self, relation: &Relation, moment: &Moment<'_>) -> bool {
        let Relation::Constant { value, .. } = relation else { return false };
        let expected = self.model.states.iter().find(|it| Some(&*it.name) == value.as_text());
        expected.is_some_and(|state| state.head == moment.facts().head)
    }

    /// Something unknown was done since this state last showed.
    fn left_familiar_ways(&self, moment: &Moment<'_>) -> bool {
        let last = moment.last.filter(|_| moment.returned);
        last.is_some_and(|last| self.taken[last + 1..].contains(&None))
    }

    fn cover_on_state(
        &self,
        relation: &Relation,
        state: &State,
        moment: &Moment<'_>,
        new_layout: bool,
    ) -> bool {
        let (since, facts) = (&self.since_launch, moment.facts());
        if since.strange_screen || facts.situation.iter().any(|s| !state.situations.contains(s)) {
            return true;
        }
        let actual = facts.get(relation.subject());
        let is_number = actual.as_ref().is_some_and(|value| value.as_number().is_some());
        let shows_input = || {
            let mut typed = since.typed.iter().filter_map(Value::as_text).filter(|t| *t != "#");
            actual.as_ref().is_some_and(|value| typed.any(|t| contains(value, t) == Some(true)))
        };
        let new_numbers = || {
            facts.values.iter().any(|(name, value)| {
                let known = state.extents.get(&**name).zip(value.as_number());
                known.is_some_and(|(&(low, high), number)| number < low || number > high)
            })
        };
        match relation {
            Relation::NonEmpty { .. } => shows_input(),
            Relation::Formula { .. } | Relation::Custom { .. } => new_layout,
            Relation::Equal { .. } if is_number => new_layout,
            Relation::Constant { of, .. } if ["present", "everywhere"].contains(&split(of).1) => {
                new_layout || new_numbers()
            }
            _ if new_layout || since.strange_data => true,
            Relation::Range { .. } | Relation::AtMost { .. } => since.extreme_input,
            Relation::OneOf { .. } if is_number => !since.typed.is_empty(),
            Relation::Sorted { .. } | Relation::Contains { .. } => false,
            _ if is_number => since.extreme_input,
            _ => shows_input() || new_numbers(),
        }
    }
}

/// Training may have seen only one day, so a value that differs only by its date is no surprise.
fn is_due_to_the_clock(relation: &Relation, model: &Model, moment: &Moment<'_>) -> bool {
    let values = |name: &str| moment.value(model, name);
    let Some(actual) = values(relation.subject()) else { return false };
    let (widget, attribute) = split(relation.subject());
    let is_alike = |expected: &Value| {
        let [expected, actual] = [expected, &actual].map(Value::to_string);
        masked(&expected) == masked(&actual)
            && expected.matches(CURRENCIES).eq(actual.matches(CURRENCIES))
    };
    match relation {
        _ if attribute == "next" => false,
        // The widget is named by its label, such as “May”.
        Relation::Constant { .. } if attribute == "present" => is_calendar_in(widget),
        Relation::Constant { .. }
        | Relation::OneOf { .. }
        | Relation::Range { .. }
        | Relation::AtMost { .. }
            if attribute.contains("number") =>
        {
            let texts = ["text", "input", "first-text"].map(|it| values(&format!("{widget}@{it}")));
            is_dated(widget, texts.iter().flatten().find_map(Value::as_text).unwrap_or_default())
        }
        _ if attribute.contains("number") || actual.as_number().is_some() => false,
        Relation::Constant { value, .. } => is_alike(value),
        Relation::OneOf { values, .. } => values.iter().any(is_alike),
        Relation::Equal { to, .. } => values(to).as_ref().is_some_and(is_alike),
        _ => false,
    }
}

/// A counter stayed put where training never took it further: that may be its end.
fn is_at_a_limit(relation: &Relation, state: &State, moment: &Moment<'_>) -> bool {
    let Relation::Formula { of, operands, formula: Formula::Linear { c, .. }, .. } = relation
    else {
        return false;
    };
    let is_step = matches!(&operands[..], [from] if Role::of(from).1 == of);
    let number = |at: usize| moment.facts_at(at).get(of)?.as_number();
    let (before, now) = (moment.last.and_then(number), number(moment.at));
    let beyond = |(&(low, high), before): (&(f64, f64), f64)| !(low..=high).contains(&(before + c));
    let wrapped =
        state.extents.get(of).is_some_and(|&(low, high)| [Some(low), Some(high)].contains(&now));
    is_step && (before == now || wrapped) && state.extents.get(of).zip(before).is_some_and(beyond)
}
