//! Kinds of law that other crates add.

use std::sync::Arc;

use super::slice::{MANY, Slice};
use super::{Relation, Role, Value};

/// A kind of law over one or two variables.
///
/// It is tried on every variable, or every ordered pair, and reported where it held in eight or
/// more independent groups and never failed.
///
/// ```
/// use std::sync::Arc;
/// use reenact_oracle::engine::{Kind, Miner, Table, Value};
///
/// struct Even;
///
/// impl Kind for Even {
///     fn name(&self) -> &str { "even" }
///     fn holds(&self, values: &[Value]) -> Option<bool> {
///         Some(values[0].as_number()? % 2.0 == 0.0)
///     }
///     fn words(&self, names: &[&str]) -> String { format!("{} is even", names[0]) }
/// }
///
/// let mut table = Table::new();
/// (0..20).for_each(|half| table.push([("socks", Value::from(f64::from(2 * half)))]));
/// let laws = Miner::new().with_kind(Arc::new(Even)).mine(&table);
/// assert!(laws.iter().any(|law| law.to_string() == "socks is even"));
/// ```
pub trait Kind: Send + Sync {
    /// What stored laws call it. It must differ from the built-in kinds' names.
    fn name(&self) -> &str;

    /// How many variables it relates: one or two.
    fn arity(&self) -> usize {
        1
    }

    /// Whether it holds for these values, or `None` where it does not apply to them.
    fn holds(&self, values: &[Value]) -> Option<bool>;

    /// The law as a sentence about these variables.
    fn words(&self, names: &[&str]) -> String;
}

pub(super) fn propose(kinds: &[Arc<dyn Kind>], slice: &Slice<'_>) -> Vec<Relation> {
    let (subjects, givens) = (slice.with_role(Role::Subject), slice.with_role(Role::Given));
    let partners = if givens.is_empty() { &subjects } else { &givens };
    let mut found = Vec::new();
    for kind in kinds {
        for &subject in &subjects {
            let tuples: Vec<Vec<usize>> = match kind.arity() {
                1 if givens.is_empty() => vec![vec![subject]],
                2 => {
                    partners.iter().filter(|&&p| p != subject).map(|&p| vec![subject, p]).collect()
                }
                _ => Vec::new(),
            };
            found.extend(tuples.iter().filter_map(|places| attempt(&**kind, slice, places)));
        }
    }
    found
}

fn attempt(kind: &dyn Kind, slice: &Slice<'_>, places: &[usize]) -> Option<Relation> {
    let mut held = Vec::new();
    for row in slice.having(places) {
        let values: Vec<_> = places.iter().filter_map(|&p| slice.table.value(p, row)).collect();
        match kind.holds(&values) {
            Some(true) => held.push(row),
            Some(false) => return None,
            None => {}
        }
    }
    let names: Vec<&str> = places.iter().map(|&place| &*slice.column(place).name).collect();
    (slice.groups(held) >= MANY).then(|| Relation::Custom {
        name: kind.name().to_owned(),
        words: kind.words(&names),
        of: names.into_iter().map(str::to_owned).collect(),
    })
}
