//! A label that an update has changed: telling it from other violations, and accepting it.

use reenact_ui::Run;
use rustc_hash::FxHashSet;

use crate::changing::{ANY_CURRENCY, masked};
use crate::engine::{Relation, Value};
use crate::facts::split;
use crate::invariant::Scope;
use crate::model::Model;
use crate::precedents::{Aspect, Departure, Features};
use crate::reading::CURRENCIES;
use crate::{Error, Oracle, Status, Violation};

/// One text in the place of another. Both are [masked].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Relabel {
    pub(crate) old: String,
    pub(crate) new: String,
}

impl Relabel {
    fn new(old: &str, new: &str) -> Option<Self> {
        let (old, new) = (masked(old), masked(new));
        let has_words = |text: &str| text.contains(char::is_alphabetic);
        (has_words(&old) && has_words(&new) && old != new).then_some(Self { old, new })
    }

    /// For a broken constant: a text, or a list of texts of which one differs.
    pub(crate) fn of_constant(relation: &Relation, actual: &Value) -> Option<Self> {
        let Relation::Constant { of, value } = relation else { return None };
        let (old, new) = (elements(value), elements(actual));
        let is_label = of.ends_with("text") || of.ends_with("description");
        let differing: Vec<_> = old.iter().zip(new).filter(|(old, new)| old != new).collect();
        match differing[..] {
            [(one, other)] if is_label && old.len() == new.len() => {
                Self::new(one.as_text()?, other.as_text()?)
            }
            _ => None,
        }
    }

    pub(crate) fn of_departure(departure: &Departure) -> Option<Self> {
        match (&departure.slot, &departure.expected[..], &departure.actual[..]) {
            (Some((_, Aspect::Text | Aspect::Description | Aspect::Hint)), [old], [new]) => {
                Self::new(old, new)
            }
            _ => None,
        }
    }

    /// A name with the new label where it quotes the old one.
    pub(crate) fn in_name(&self, name: &str) -> String {
        name.replace(&format!("“{}”", self.old), &format!("“{}”", self.new))
    }

    fn in_value(&self, value: &Value) -> Value {
        match (value.as_text(), value.as_list()) {
            (Some(text), _) if masked(text) == self.old => {
                let currency = text.matches(CURRENCIES).next().unwrap_or(ANY_CURRENCY);
                self.new.replace(ANY_CURRENCY, currency).as_str().into()
            }
            (_, Some(list)) => list.iter().map(|it| self.in_value(it)).collect::<Vec<_>>().into(),
            _ => value.clone(),
        }
    }
}

fn elements(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

/// The activities and widgets in which the new build still shows the old text.
pub(crate) struct Kept(FxHashSet<(String, String)>);

impl Kept {
    fn of(old: &str, runs: &[Run]) -> Self {
        let mut kept = FxHashSet::default();
        for (_, screen) in runs.iter().flat_map(Run::entries) {
            let features = Features::of(screen);
            let activity = features.activity();
            kept.extend(
                features.showing(old).map(|it| (activity.to_owned(), last_id(it).to_owned())),
            );
        }
        Self(kept)
    }

    /// A widget that is named by its label is kept wherever any of the activity's is.
    pub(crate) fn has(&self, activity: &str, widget: &str) -> bool {
        let activity = activity.rsplit('.').next().unwrap_or_default();
        let is_it = |id: &str| widget.contains('“') || id == last_id(widget);
        self.0.iter().any(|(own, id)| own == activity && is_it(id))
    }
}

/// `name` of `list/name[2]`, and `TextView` of `TextView in toolbar`.
fn last_id(widget: &str) -> &str {
    let own = widget.rsplit('/').next().unwrap_or_default();
    own.split(['[', ' ']).next().unwrap_or_default()
}

impl Oracle {
    /// Takes a finding in these runs of a new build as right from now on.
    ///
    /// A [changed label](Violation::changed_label) is changed in all that the oracle knows, but for
    /// the places where the runs still show the old one. Any other invariant is muted.
    pub fn accept(&mut self, violation: &Violation, runs: &[Run]) -> Result<(), Error> {
        let Some(relabel) = &violation.relabel else {
            return self.set_status(violation.invariant().id(), Status::Muted);
        };
        let kept = Kept::of(&relabel.old, runs);
        let model = &mut self.stored.model;
        model.precedents.relabel(relabel, &kept);
        let places = model.places();
        let activity =
            |state: &str| places.get(state).map_or("", |&it| &model.states[it].head.activity);
        for invariant in &mut self.stored.invariants {
            let from = activity(invariant.state());
            let rename = |activity: &str, name: &mut String| {
                if !kept.has(activity, name) {
                    *name = relabel.in_name(name);
                }
            };
            let shown = match &mut invariant.scope {
                Scope::Transition { action, to, .. } => {
                    rename(from, action);
                    activity(to)
                }
                Scope::Action { action, .. } => {
                    rename(from, action);
                    from
                }
                _ => from,
            };
            for (variable, values) in invariant.law.parts_mut() {
                if !kept.has(shown, split(variable).0) {
                    values.iter_mut().for_each(|value| *value = relabel.in_value(value));
                }
                rename(shown, variable);
            }
        }
        let moved = rename_in_model(model, relabel, &kept);
        for invariant in &mut self.stored.invariants {
            if let Scope::Return { via, after, .. } = &mut invariant.scope {
                let place = |old: usize| moved.get(old).copied().unwrap_or(old);
                *via = via.take().map(|via| via.into_iter().map(place).collect());
                *after = after.map(place);
            }
        }
        self.reword();
        self.build_index();
        Ok(())
    }
}

/// Gives the new place of each transition, since they are in the order of their names.
fn rename_in_model(model: &mut Model, relabel: &Relabel, kept: &Kept) -> Vec<usize> {
    let is_renamed: Vec<bool> =
        model.states.iter().map(|it| !kept.has(&it.head.activity, "“")).collect();
    for (state, _) in
        model.states.iter_mut().zip(&is_renamed).filter(|(_, is_renamed)| **is_renamed)
    {
        state.widgets =
            state.widgets.iter().map(|(name, it)| (relabel.in_name(name), *it)).collect();
        state.extents =
            state.extents.iter().map(|(name, it)| (relabel.in_name(name), *it)).collect();
        state.situations = state.situations.iter().map(|it| relabel.in_name(it)).collect();
    }
    model.defaults = model.defaults.iter().map(|(name, it)| (relabel.in_name(name), *it)).collect();
    let mut transitions: Vec<_> = model.transitions.drain(..).enumerate().collect();
    for (_, known) in transitions.iter_mut().filter(|(_, known)| is_renamed[known.from]) {
        known.action = relabel.in_name(&known.action);
        known.situations = known.situations.iter().map(|it| relabel.in_name(it)).collect();
    }
    transitions.sort_by_cached_key(|(_, known)| (known.from, known.action.clone(), known.to));
    let mut moved = vec![0; transitions.len()];
    for (place, (old, known)) in transitions.into_iter().enumerate() {
        moved[old] = place;
        model.transitions.push(known);
    }
    moved
}
