//! Laws of one variable.

use rayon::prelude::*;

use super::Relation;
use super::relation::{is_filled, is_sorted};
use super::slice::{FEW, MANY, Slice};
use super::table::Type;

const MOST_ALTERNATIVES: usize = 4;
/// In nats: by chance, less than once in a thousand.
const SORTED_EVIDENCE: f64 = 8.0;

pub(super) fn mine(slice: &Slice<'_>, credulous: bool) -> Vec<Relation> {
    let subjects = slice.open_subjects();
    subjects.par_iter().flat_map_iter(|&place| of_variable(slice, place, credulous)).collect()
}

pub(super) fn of_variable(slice: &Slice<'_>, place: usize, credulous: bool) -> Vec<Relation> {
    let column = slice.column(place);
    if !slice.has_groups(slice.having(&[place]), if credulous { 1 } else { FEW }) {
        return Vec::new();
    }
    let listed = values(slice, place, credulous);
    let other = match column.kind {
        Type::Number if listed.is_none() => range(slice, place),
        // Kept beside a constant, since it is firmer: what a label says may change.
        Type::Text | Type::List => filled(slice, place),
        _ => None,
    };
    let form = match column.kind {
        Type::List if listed.is_none() => sorted(slice, place),
        Type::Number if listed.is_none() => whole(slice, place),
        _ => None,
    };
    listed.into_iter().chain(other).chain(form).collect()
}

fn whole(slice: &Slice<'_>, place: usize) -> Option<Relation> {
    let column = slice.column(place);
    let mut numbers = slice.rows.iter().filter(|&&row| column.has(row)).map(|&r| column.number(r));
    let is_rounded = numbers.all(|n| n.unit > 0.0 && n.unit < 1.0 && n.value.fract() == 0.0);
    (is_rounded && slice.distinct(&[place], MANY).len() == MANY)
        .then(|| Relation::Whole { of: column.name() })
}

/// A constant, or a few values. After Good and Turing, a rare value shows that more are to come.
pub(super) fn values(slice: &Slice<'_>, place: usize, credulous: bool) -> Option<Relation> {
    let column = slice.column(place);
    if !slice.varies(place) {
        let needed = if column.kind == Type::Flag { FEW } else { MANY };
        let value = slice.table.decode(place, column.key(slice.having(&[place]).next()?));
        let is_justified = credulous || slice.has_groups(slice.having(&[place]), needed);
        return is_justified.then(|| Relation::Constant { of: column.name(), value });
    }
    if matches!(column.kind, Type::Flag | Type::List)
        || slice.distinct(&[place], MOST_ALTERNATIVES + 1).len() > MOST_ALTERNATIVES
    {
        return None;
    }
    let occasions = slice.occasions(&[place]);
    let tally = slice.tally(place, &occasions);
    let rarest = tally.last()?.1;
    let mut keys: Vec<f64> = tally.iter().map(|&(key, _)| key).collect();
    keys.sort_by(f64::total_cmp);
    // Neighbouring whole numbers are a counter that has not gone far yet.
    let counts = column.kind == Type::Number && keys.windows(2).any(|two| two[1] - two[0] == 1.0);
    if (rarest < MANY || counts) && !credulous {
        return None;
    }
    let mut values: Vec<_> = keys.into_iter().map(|key| slice.table.decode(place, key)).collect();
    values.sort_by(|a, b| a.as_text().cmp(&b.as_text()));
    Some(Relation::OneOf { of: column.name(), values })
}

/// A sign, or a bound that values pile up against. The largest value so far is not a bound.
fn range(slice: &Slice<'_>, place: usize) -> Option<Relation> {
    let column = slice.column(place);
    let different = slice.distinct(&[place], MANY).len();
    let (low, high) = slice.extent(place);
    let hits = |key: f64| slice.groups_with(place, key);
    // Values that thin out towards a bound may yet pass it.
    let is_wall = |bound: f64, inwards: f64| {
        let on = if different > FEW { hits(bound) } else { 0 };
        on >= 2 * MANY && (MANY..=2 * on).contains(&hits(bound + inwards))
    };
    let signed = different >= 3 && slice.has_groups(slice.having(&[place]), MANY);
    let min = if is_wall(low, 1.0) { Some(low) } else { (signed && low >= 0.0).then_some(0.0) };
    let max = if is_wall(high, -1.0) { Some(high) } else { (signed && high <= 0.0).then_some(0.0) };
    (min.is_some() || max.is_some()).then(|| Relation::Range { of: column.name(), min, max })
}

fn filled(slice: &Slice<'_>, place: usize) -> Option<Relation> {
    let mut values = slice.pooled(place).into_iter();
    let numeric = values.clone().flat_map(|v| v.as_list()).flatten().any(|v| v.as_text().is_none());
    let some = values.clone().any(|value| value.as_list().is_none_or(|list| !list.is_empty()));
    (some && !numeric && values.all(is_filled))
        .then(|| Relation::NonEmpty { of: slice.column(place).name() })
}

/// `n` different elements fall into a given order once in `n!` times.
pub(super) fn sorted(slice: &Slice<'_>, place: usize) -> Option<Relation> {
    let lists: Vec<_> =
        slice.pooled(place).into_iter().filter_map(|value| value.as_list()).collect();
    let descending =
        [false, true].into_iter().find(|&down| lists.iter().all(|list| is_sorted(list, down)))?;
    // Lists that grow from one another repeat their evidence, so each step counts once.
    let mut steps = rustc_hash::FxHashSet::default();
    let mut evidence = 0.0;
    for list in lists {
        let fresh = list.windows(2).filter(|two| two[0] != two[1] && steps.insert(*two)).count();
        evidence += (2..=fresh + 1).map(|n| (n as f64).ln()).sum::<f64>();
    }
    (evidence >= SORTED_EVIDENCE)
        .then(|| Relation::Sorted { of: slice.column(place).name(), descending })
}
