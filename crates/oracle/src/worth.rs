//! Which invariants are worth a person's time.

use rustc_hash::FxHashMap;

use crate::engine::Relation;
use crate::facts::split;
use crate::invariant::Scope;
use crate::{Invariant, Oracle};

/// With this much support, an invariant is worth twice what a certain one is.
const DOUBTFUL_RUNS: f64 = 8.0;

impl Oracle {
    /// Every invariant, in the order of what a person's answer on it is worth.
    ///
    /// What the app works out, such as a sum, comes before what it merely shows, since that is where
    /// a learned bug hides. Of two of a kind, the one with less support comes first. Each further one
    /// about the same widget counts for less, and [labels](Self::is_label) come last.
    pub fn by_worth(&self) -> Vec<&Invariant> {
        let worth = |invariant: &Invariant| {
            let doubt = 1.0 + DOUBTFUL_RUNS / invariant.support().runs().max(1) as f64;
            telling(invariant) * doubt.min(2.0)
        };
        let mut all: Vec<_> = self.invariants().iter().map(|it| (it, worth(it))).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut earlier = FxHashMap::<(&str, &str), f64>::default();
        for (invariant, worth) in &mut all {
            let widget = split(invariant.law.relation.subject()).0;
            let count = earlier.entry((widget, invariant.kind())).or_default();
            *count += 1.0;
            *worth = if self.is_label(invariant) { 0.0 } else { *worth / count.sqrt() };
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.into_iter().map(|(invariant, _)| invariant).collect()
    }

    /// Whether it only says that a widget has a fixed text or description, or that this is not blank.
    pub fn is_label(&self, invariant: &Invariant) -> bool {
        let Relation::NonEmpty { of } = &invariant.law.relation else {
            return fixes_a_text(invariant);
        };
        let state = self.stored.model.states.iter().position(|it| it.name == invariant.state());
        let beside = state.and_then(|state| self.index.get(&(state, None)));
        let mut beside = beside.into_iter().flatten().map(|&at| &self.invariants()[at]);
        beside.any(|other| other.law.relation.subject() == of && fixes_a_text(other))
    }
}

fn fixes_a_text(invariant: &Invariant) -> bool {
    let Relation::Constant { of, .. } = &invariant.law.relation else { return false };
    matches!(invariant.scope, Scope::State { .. })
        && invariant.law.when.is_none()
        && (of.ends_with("text") || of.ends_with("description"))
}

/// How much of the app's logic it states.
fn telling(invariant: &Invariant) -> f64 {
    let relation = &invariant.law.relation;
    let is_unchanged =
        matches!(relation, Relation::Equal { of, to } if *to == crate::engine::orig(of));
    match (&invariant.scope, relation) {
        (_, Relation::Formula { .. } | Relation::Custom { .. }) => 16.0,
        (Scope::Transition { .. }, _) if is_unchanged => 2.0,
        (Scope::Transition { .. } | Scope::Return { .. }, _) => 8.0,
        (_, Relation::Equal { .. } | Relation::Opposite { .. } | Relation::Sorted { .. }) => 8.0,
        (_, Relation::AtMost { .. } | Relation::Contains { .. }) => 6.0,
        _ if invariant.law.when.is_some() => 4.0,
        (Scope::Action { .. }, _) | (_, Relation::Range { .. } | Relation::OneOf { .. }) => 2.0,
        _ => 0.5,
    }
}
