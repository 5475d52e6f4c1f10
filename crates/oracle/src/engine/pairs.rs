//! Laws of two variables that need no arithmetic.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::relation::contains;
use super::slice::{FEW, MANY, Slice};
use super::table::Type;
use super::{Formula, Relation, Role};

/// In nats, for two variables picked among many: by chance, about once in a million.
pub(super) const EQUAL_EVIDENCE: f64 = 14.0;
const ORDER_EVIDENCE: f64 = 20.0;

/// One variable for each set of varying, identical ones, and the laws that tie the rest to it.
pub(super) fn equal_classes(slice: &Slice<'_>) -> (Vec<usize>, Vec<Relation>) {
    let mut places = slice.with_role(Role::Subject);
    places.retain(|&place| slice.varies(place));
    let (mut firsts, mut leaders, mut relations) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (&place, print) in places.iter().zip(slice.fingerprints(&places)) {
        let leader = *firsts.entry((slice.column(place).kind, print)).or_insert(place);
        if leader == place {
            leaders.push(place);
        } else {
            relations.extend(equal(slice, place, leader));
        }
    }
    (leaders, relations)
}

pub(super) fn mine(slice: &Slice<'_>, leaders: &[usize], formulas: &[Relation]) -> Vec<Relation> {
    // A sum or a line already says which of its variables is the larger.
    let linear = formulas.iter().filter(|relation| {
        matches!(relation, Relation::Formula { formula: Formula::Linear { .. }, .. })
    });
    let linear: Vec<_> = linear.map(|relation| slice.places(relation)).collect();
    let tied = |a, b| linear.iter().any(|places| places.contains(&a) && places.contains(&b));
    // An order among the parts of a formula follows from it, or else from the inputs seen so far.
    let bound: FxHashSet<usize> = formulas.iter().flat_map(|law| slice.places(law)).collect();
    let of_pair = |a: usize, b: usize| match (slice.column(a).kind, slice.column(b).kind) {
        (Type::Flag, Type::Flag) => equal(slice, a, b).or_else(|| opposite(slice, a, b)),
        (Type::Number, Type::Number) if tied(a, b) => None,
        (Type::Number, Type::Number) if bound.contains(&a) && bound.contains(&b) => {
            equal(slice, a, b)
        }
        (Type::Number, Type::Number) => {
            equal(slice, a, b).or_else(|| at_most(slice, a, b)).or_else(|| at_most(slice, b, a))
        }
        (Type::Text | Type::List, Type::Text | Type::List) => {
            equal(slice, a, b).or_else(|| holder(slice, a, b)).or_else(|| holder(slice, b, a))
        }
        _ => None,
    };
    let found = leaders.par_iter().enumerate().flat_map_iter(|(at, &a)| {
        leaders[..at].iter().filter_map(|&b| of_pair(a, b)).collect::<Vec<_>>()
    });
    without_chains(found.collect())
}

pub(super) fn always_agree(slice: &Slice<'_>, a: usize, b: usize) -> bool {
    let (first, second) = (slice.column(a), slice.column(b));
    first.kind == second.kind && slice.having(&[a, b]).all(|row| first.agrees(second, row))
}

fn equal(slice: &Slice<'_>, a: usize, b: usize) -> Option<Relation> {
    (always_agree(slice, a, b) && is_surprising(slice, a, b))
        .then(|| Relation::Equal { of: slice.column(a).name(), to: slice.column(b).name() })
}

fn opposite(slice: &Slice<'_>, a: usize, b: usize) -> Option<Relation> {
    let (first, second) = (slice.column(a), slice.column(b));
    let differ = slice.having(&[a, b]).all(|row| first.key(row) != second.key(row));
    (differ && is_surprising(slice, a, b))
        .then(|| Relation::Opposite { of: first.name(), to: second.name() })
}

fn is_surprising(slice: &Slice<'_>, a: usize, b: usize) -> bool {
    let occasions = slice.occasions(&[a, b]);
    slice.groups(occasions.iter().copied()) >= FEW
        && slice.surprise(a, &occasions) >= EQUAL_EVIDENCE
}

/// Justified only if the order breaks once the samples are paired at random. That a price is above
/// a head count comes of their scales, and a cheap enough lunch will refute it.
fn at_most(slice: &Slice<'_>, a: usize, b: usize) -> Option<Relation> {
    let (low, high) = (slice.column(a), slice.column(b));
    if !slice.having(&[a, b]).all(|row| low.key(row) <= high.key(row)) {
        return None;
    }
    let rows = slice.distinct(&[a, b], 256);
    let mut highs: Vec<f64> = rows.iter().map(|&row| high.key(row)).collect();
    highs.sort_by(f64::total_cmp);
    let broken: usize = rows.iter().map(|&row| highs.partition_point(|&h| h < low.key(row))).sum();
    let chance = 1.0 - broken as f64 / (rows.len() * rows.len()).max(1) as f64;
    let justified = chance <= 0.85 && -chance.ln() * rows.len() as f64 >= ORDER_EVIDENCE;
    (justified && slice.groups(slice.having(&[a, b])) >= MANY)
        .then(|| Relation::AtMost { of: low.name(), to: high.name() })
}

/// `whole` has `part` in it, and would not have had the parts of the other samples.
pub(super) fn holder(slice: &Slice<'_>, whole: usize, part: usize) -> Option<Relation> {
    if slice.column(part).kind != Type::Text {
        return None;
    }
    let value = |place: usize, row| slice.table.pooled(slice.column(place).key(row));
    let has = |a, b| contains(value(whole, a), value(part, b).as_text()?);
    let places = [whole, part];
    if slice.having(&places).any(|row| has(row, row) == Some(false)) {
        return None;
    }
    let mut rows = slice.distinct(&places, 64);
    rows.retain(|&row| has(row, row).is_some());
    let lacking = |&&row: &&usize| rows.iter().any(|&other| has(other, row) == Some(false));
    let telling: Vec<usize> = rows.iter().filter(lacking).copied().collect();
    (slice.tally(part, &telling).len() >= 3 && slice.groups(telling) >= FEW).then(|| {
        Relation::Contains { of: slice.column(whole).name(), part: slice.column(part).name() }
    })
}

/// Drops `a ≤ c` where there are `a ≤ b` and `b ≤ c`.
fn without_chains(relations: Vec<Relation>) -> Vec<Relation> {
    let mut above = FxHashMap::<String, FxHashSet<String>>::default();
    for relation in &relations {
        if let Relation::AtMost { of, to } = relation {
            above.entry(of.clone()).or_default().insert(to.clone());
        }
    }
    let implied = |relation: &Relation| {
        let Relation::AtMost { of, to } = relation else { return false };
        above[of].iter().any(|middle| above.get(middle).is_some_and(|next| next.contains(to)))
    };
    relations.into_iter().filter(|relation| !implied(relation)).collect()
}
