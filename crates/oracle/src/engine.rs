//! Finds what always holds in a table. It knows nothing of user interfaces.
//!
//! A [`Miner`] reads a [`Table`] of [`Value`]s and gives [`Law`]s.
//!
//! ```
//! use reenact_oracle::engine::{Miner, Table, Value};
//!
//! let mut table = Table::new();
//! for order in 0..40 {
//!     let (price, count) = (f64::from(order * 7 % 23 + 2), f64::from(order % 5 + 1));
//!     let row = [("price", price), ("count", count), ("cost", price * count)];
//!     table.push(row.map(|(name, number)| (name, Value::from(number))));
//! }
//! let laws = Miner::new().mine(&table);
//! assert!(laws.iter().any(|law| law.to_string() == "cost = price × count"));
//! ```
//!
//! Two kinds of name are special. `orig(x)` is what was known before a change: in a table that has
//! such variables, only laws of change are sought, unless it is of a [Daikon trace](crate::daikon).
//! `context(x)` is used only as a condition.

mod arithmetic;
mod change;
mod conditions;
mod exhaustive;
mod kind;
mod notation;
mod pairs;
mod probe;
mod relation;
mod single;
mod slice;
mod table;
mod value;
mod words;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use kind::Kind;
pub(crate) use relation::{Condition, Formula, Lookup, Relation, Test, contains, is_filled};
use slice::{MOST_NUMBERS, Slice};
pub use table::Table;
pub(crate) use table::{Role, Traits, Type, context, orig};
pub use value::Value;
pub(crate) use words::Namer;

/// Finds the laws of tables.
#[derive(Clone, Default)]
pub struct Miner {
    conditions: bool,
    credulous: bool,
    exhaustive: bool,
    most_numbers: Option<usize>,
    kinds: Vec<Arc<dyn Kind>>,
}

impl Miner {
    /// A miner of every built-in kind of law, without conditions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to seek laws that hold only under a condition, such as that a flag is on.
    #[must_use]
    pub fn with_conditions(self, conditions: bool) -> Self {
        Self { conditions, ..self }
    }

    /// Whether to state all that held, as Daikon does, and not only what chance would not give.
    ///
    /// One sample is then enough for a constant or an equality, and seven for an order. `orig(x)` is
    /// a variable like any other, and there are laws of hash codes and of the elements of lists.
    #[must_use]
    pub fn exhaustive(self, exhaustive: bool) -> Self {
        Self { exhaustive, ..self }
    }

    /// Adds a kind of law.
    #[must_use]
    pub fn with_kind(mut self, kind: Arc<dyn Kind>) -> Self {
        self.kinds.push(kind);
        self
    }

    pub(crate) fn kinds(&self) -> &[Arc<dyn Kind>] {
        &self.kinds
    }

    /// Believes a constant or a set of values however seldom it was seen.
    pub(crate) fn credulous(self, credulous: bool) -> Self {
        Self { credulous, ..self }
    }

    /// Lowers the limit of the numbers that are related to each other.
    pub(crate) fn with_most_numbers(self, most: usize) -> Self {
        Self { most_numbers: Some(most), ..self }
    }

    /// The justified laws that no others imply, in the same order at any thread count.
    ///
    /// Laws among variables are sought in the first 2,000 that vary and are not identical, and in
    /// at most 1,000 numbers among those. Identical variables are found among all.
    pub fn mine(&self, table: &Table) -> Vec<Law> {
        let whole = Slice::whole(table);
        let mut relations =
            if self.exhaustive { exhaustive::mine(&whole) } else { self.relations(&whole) };
        relations.extend(kind::propose(&self.kinds, &whole));
        let mut laws: Vec<Law> = relations.into_iter().map(|found| whole.law(found)).collect();
        if self.conditions {
            laws.extend(conditions::mine(self, &whole, &laws));
        }
        laws
    }

    fn relations(&self, slice: &Slice<'_>) -> Vec<Relation> {
        let within_limit = |mut places: Vec<usize>| {
            slice.limit(&mut places, |&place| place, self.most_numbers.unwrap_or(MOST_NUMBERS));
            places
        };
        let changes =
            || change::mine(slice, &within_limit(slice.with_role(Role::Given)), self.credulous);
        if slice.table.is_of_change() {
            return changes();
        }
        let (leaders, mut relations) = pairs::equal_classes(slice);
        let leaders = within_limit(leaders);
        relations.extend(single::mine(slice, self.credulous));
        let formulas = arithmetic::mine(slice, &leaders);
        relations.extend(pairs::mine(slice, &leaders, &formulas));
        relations.extend(formulas);
        if slice.table.has_role(Role::Given) {
            let mut changes = changes();
            changes.retain(|change| !relations.contains(change));
            relations.extend(changes);
        }
        relations
    }
}

impl fmt::Debug for Miner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Miner").field("conditions", &self.conditions).finish_non_exhaustive()
    }
}

/// Something that held in every sample where it applied. Its `Display` is the law in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Law {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) when: Option<Condition>,
    pub(crate) relation: Relation,
    pub(crate) support: Support,
}

impl Law {
    /// The variables that it relates, the one that it is about first.
    pub fn variables(&self) -> Vec<&str> {
        self.relation.variables()
    }

    /// Its kind, as in `constant`, `equal`, `linear` or `product`.
    pub fn kind(&self) -> &str {
        self.relation.kind()
    }

    /// How often it was seen to hold.
    pub fn support(&self) -> Support {
        self.support
    }

    /// Whether it holds for the values that `value_of` gives, or `None` where it does not apply.
    /// A law of an added [`Kind`] is for that kind to check.
    pub fn holds(&self, value_of: impl Fn(&str) -> Option<Value>) -> Option<bool> {
        self.check(&value_of, &[])
    }

    /// Each variable that it names, with the values that it names for that one.
    pub(crate) fn parts_mut(&mut self) -> Vec<(&mut String, &mut [Value])> {
        let mut parts = self.relation.parts_mut();
        parts.extend(self.when.as_mut().map(|Condition { of, test }| match test {
            Test::Is(value) | Test::IsNot(value) => (of, std::slice::from_mut(value)),
            Test::Above(_) | Test::Below(_) => (of, &mut [][..]),
        }));
        parts
    }

    pub(crate) fn check(&self, values: Lookup<'_>, kinds: &[Arc<dyn Kind>]) -> Option<bool> {
        if self.when.as_ref().is_some_and(|when| !when.holds(values)) {
            return None;
        }
        self.relation.holds(values, kinds)
    }
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(&words::Verbatim))
    }
}

/// How often a law was seen to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Support {
    pub(crate) samples: usize,
    pub(crate) runs: usize,
}

impl Support {
    /// The samples in which it applied.
    pub fn samples(self) -> usize {
        self.samples
    }

    /// The independent groups that those came from: runs of an app, or rows of a plain table.
    pub fn runs(self) -> usize {
        self.runs
    }
}

impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let Self { samples, runs } = *self;
        write!(f, "held {samples} time{} in {runs} run{}", plural(samples), plural(runs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_of_numbers_only_identical_ones_are_related() {
        let mut table = Table::new();
        for x in (1..30).map(|n| f64::from(n * n % 31)) {
            let row = [("x", x), ("twin", x), ("double", 2.0 * x), ("late", 3.0 * x)];
            table.push(row.map(|(name, number)| (name, Value::from(number))));
        }
        let laws = Miner::new().with_most_numbers(2).mine(&table);
        let paired = laws.iter().filter(|law| law.variables().len() > 1).map(Law::to_string);
        assert_eq!(paired.collect::<Vec<_>>(), ["twin equals x", "double = 2 × x"]);
    }
}
