//! Ways to fill in a form: with values that fit, then with each hinted value in each field.

use reenact_crash::Trigger;
use reenact_ui::{Action, Widget};
use rustc_hash::FxHashMap;

use super::weights::Weights;
use crate::Goal;
use crate::graph::ScreenId;
use crate::hints::{Subject, Value};
use crate::snapshot::{ActionId, Snapshot};
use crate::values::{fitting, is_number};

/// A form that the user gave values for is most likely on the way.
const GIVEN: f64 = 5.0;
/// Each further value, each further field, and a value with the rest filled in against it alone.
const NEXT: f64 = 0.5;
/// The least odds of a value in a field that a hint names, and the share left to other fields.
const NAMED: f64 = 0.3;
const UNNAMED: f64 = 0.1;
const MOST_FIELDS: usize = 12;
const MOST_VALUES: usize = 8;

/// Fields with what to type into them, in order.
pub(super) type Filling = Vec<(ActionId, Action)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FillingId(usize);

pub(super) struct Proposal {
    pub(super) filling: Filling,
    /// The odds that the crash needs it, and that it opens what lies behind the form.
    pub(super) hit: f64,
    pub(super) open: f64,
}

impl Proposal {
    /// Only the filling that is all valid is expected to open something.
    pub(super) fn has_hinted_value(&self) -> bool {
        self.open == 0.0
    }
}

#[derive(Default)]
pub(super) struct Forms {
    proposals: Vec<Proposal>,
    by_fields: FxHashMap<Vec<ActionId>, Vec<FillingId>>,
}

impl Forms {
    pub(super) fn get(&self, id: FillingId) -> &Proposal {
        &self.proposals[id.0]
    }

    /// The fillings for the screen's fields, shared with other screens that have the same ones.
    pub(super) fn fillings_for(
        &mut self,
        goal: &Goal,
        weights: &Weights,
        snapshot: &Snapshot,
    ) -> Vec<FillingId> {
        let is_field =
            |&offer: &usize| matches!(snapshot.offers[offer].action(), Action::Type { .. });
        let offers = (0..snapshot.offers.len()).filter(is_field).take(MOST_FIELDS);
        let fields: Vec<_> =
            offers.filter_map(|it| Some((snapshot.ids[it].action, snapshot.widget(it)?))).collect();
        let ids = fields.iter().map(|(id, _)| *id).collect();
        let fillings = self.by_fields.entry(ids).or_insert_with(|| {
            let first = self.proposals.len();
            self.proposals.extend(propose(goal, weights, snapshot, &fields));
            (first..self.proposals.len()).map(FillingId).collect()
        });
        fillings.clone()
    }
}

fn propose(
    goal: &Goal,
    weights: &Weights,
    snapshot: &Snapshot,
    fields: &[(ActionId, Widget<'_>)],
) -> Vec<Proposal> {
    if fields.is_empty() {
        return Vec::new();
    }
    let screen = &snapshot.screen;
    let triggers = &goal.hints().triggers;
    let watches_text = triggers.iter().any(|(hint, _)| hint.kind == Some(Trigger::TextChange));
    let least = if watches_text { NEXT } else { 0.0 };

    let valid: Filling = fields.iter().map(|&(id, it)| (id, fitting(goal, screen, it))).collect();
    let is_given = fields.iter().any(|(_, field)| goal.input_for(*field).is_some());
    let open = if is_given { GIVEN } else { 1.0 };
    let mut proposals =
        vec![Proposal { filling: valid.clone(), hit: weights.filled_form.max(least), open }];

    // Each field that a hint names, if it is in this form.
    let typings = triggers.iter().filter(|(hint, _)| {
        hint.names_widget() && matches!(hint.action, Some(Action::Type { .. }))
    });
    let is_it = |hint, field| {
        Subject::new(screen, screen.page_type(), &Action::type_text(""), Some(field)).fit(hint)
            == 1.0
    };
    let named: Vec<_> =
        typings.map(|(hint, _)| Some(fields.iter().find(|it| is_it(hint, it.1))?.0)).collect();

    for (rank, value) in (0..).zip(goal.hints().values.iter().take(MOST_VALUES)) {
        let mut ranked: Vec<_> = fields
            .iter()
            .map(|&(id, field)| (id, suspicion(goal, snapshot, value, field)))
            .collect();
        ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        for (place, (id, _)) in (0..).zip(ranked) {
            let mut hit = value.confidence.max(least) * NEXT.powi(rank + place);
            if !named.is_empty() {
                hit = if named.contains(&Some(id)) {
                    hit.max(NAMED * NEXT.powi(rank))
                } else {
                    hit * UNNAMED
                };
            }
            let suspect = (id, Action::type_text(&value.text));
            if fields.len() > 1 {
                if place == 0 && value.confidence > NEXT || watches_text {
                    proposals.push(Proposal { filling: vec![suspect.clone()], hit, open: 0.0 });
                }
                hit *= NEXT;
            }
            let others = valid.iter().filter(|(other, _)| *other != id).cloned();
            proposals.push(Proposal { filling: others.chain([suspect]).collect(), hit, open: 0.0 });
        }
    }
    proposals
}

/// A field is suspect where the value's hint or a trigger names it, or where it takes such values.
fn suspicion(goal: &Goal, snapshot: &Snapshot, value: &Value, field: Widget<'_>) -> f64 {
    let screen = &snapshot.screen;
    let typing = fitting(goal, screen, field);
    let subject = Subject::new(screen, screen.page_type(), &typing, Some(field));
    let named = goal.hints().triggers.iter().filter(|(hint, _)| hint.names_widget());
    let by_trigger = named.map(|(hint, _)| subject.fit(hint)).fold(0.0, f64::max);
    let is_alike = matches!(&typing, Action::Type { text, .. } if is_alike(text, &value.text));
    4.0 * subject.fit(&value.field) + 2.0 * by_trigger + f64::from(is_alike)
}

/// Whether a bad value was meant as a number, a link or an address, as the valid one is.
fn is_alike(valid: &str, bad: &str) -> bool {
    is_number(valid) && bad.contains(|c: char| c.is_ascii_digit())
        || ['/', '@'].into_iter().any(|mark| valid.contains(mark) && bad.contains(mark))
}

/// What has been typed on one device, and is still in its form.
#[derive(Default)]
pub(super) struct Typed {
    pub(super) entries: Filling,
    /// The screen that it was typed on.
    pub(super) screen: Option<ScreenId>,
    /// The last field with the text that it then showed, if typing changed that.
    echo: Option<(ActionId, String)>,
}

impl Typed {
    pub(super) fn add(
        &mut self,
        field: ActionId,
        typing: &Action,
        before: &Snapshot,
        after: &Snapshot,
    ) {
        self.entries.retain(|(known, _)| *known != field);
        self.entries.push((field, typing.clone()));
        if let Some(text) = text_of(after, field).filter(|it| Some(*it) != text_of(before, field)) {
            self.echo = Some((field, text.to_owned()));
        }
    }

    /// Whether the screen shows that the form is gone or emptied. A menu only hides it.
    pub(super) fn is_gone_from(&self, snapshot: &Snapshot, is_transient: bool) -> bool {
        self.echo.as_ref().is_some_and(|(field, text)| match text_of(snapshot, *field) {
            Some(shown) => shown != text,
            None => !is_transient,
        })
    }

    /// What is still to be typed. The last entry is the one under test, so it is typed last.
    pub(super) fn missing<'a>(&self, filling: &'a Filling) -> Vec<&'a (ActionId, Action)> {
        let mut missing: Vec<_> = filling.iter().filter(|it| !self.entries.contains(it)).collect();
        if !missing.is_empty() && missing.last().copied() != filling.last() {
            missing.extend(filling.last());
        }
        missing
    }
}

fn text_of(snapshot: &Snapshot, field: ActionId) -> Option<&str> {
    Some(snapshot.widget(snapshot.position(field)?)?.text())
}
