//! Which invariants are worth a person's time.

use rustc_hash::FxHashMap;

use crate::engine::{Relation, orig};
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
    /// about the same widget counts for less, and [labels](Invariant::is_label) come last.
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
            *worth = if invariant.is_label() { 0.0 } else { *worth / count.sqrt() };
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.into_iter().map(|(invariant, _)| invariant).collect()
    }
}

impl Invariant {
    /// Whether it only says that a widget's text or description is fixed, or is not blank.
    pub fn is_label(&self) -> bool {
        let relation = &self.law.relation;
        let subject = relation.subject();
        let is_fixed = match relation {
            Relation::Constant { .. } => matches!(self.scope, Scope::State { .. }),
            Relation::NonEmpty { .. } => true,
            _ => is_unchanged(self),
        };
        is_fixed
            && self.law.when.is_none()
            && (subject.ends_with("text") || subject.ends_with("description"))
    }
}

fn is_unchanged(invariant: &Invariant) -> bool {
    let is_own_past =
        matches!(&invariant.law.relation, Relation::Equal { of, to } if *to == orig(of));
    is_own_past && matches!(invariant.scope, Scope::Transition { .. })
}

/// How much of the app's logic it states.
fn telling(invariant: &Invariant) -> f64 {
    let relation = &invariant.law.relation;
    match (&invariant.scope, relation) {
        (_, Relation::Formula { .. } | Relation::Custom { .. }) => 16.0,
        _ if is_unchanged(invariant) => 2.0,
        (Scope::Transition { .. } | Scope::Return { .. }, _) => 8.0,
        (_, Relation::Equal { .. } | Relation::Opposite { .. } | Relation::Sorted { .. }) => 8.0,
        (_, Relation::AtMost { .. } | Relation::Contains { .. }) => 6.0,
        _ if invariant.law.when.is_some() => 4.0,
        (Scope::Action { .. }, _) | (_, Relation::Range { .. } | Relation::OneOf { .. }) => 2.0,
        _ => 0.5,
    }
}
