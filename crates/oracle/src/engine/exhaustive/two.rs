//! What held between two variables.

use rayon::prelude::*;

use super::one::Summary;
use crate::engine::slice::Slice;
use crate::engine::{Formula, Relation, Role, Type, pairs};

/// An order holds by chance in every other sample, so this many leave one chance in 100.
const ORDER_SAMPLES: usize = 7;

struct Candidate<'a> {
    summary: &'a Summary,
    /// What the laws of the variable alone say of its size.
    stated: (f64, f64),
    is_whole: bool,
}

/// In how many samples one key was less than, equal to and greater than the other.
#[derive(Default)]
struct Tally {
    less: usize,
    equal: usize,
    greater: usize,
}

pub(super) fn mine<'a>(slice: &Slice<'_>, leaders: &[&'a Summary]) -> Vec<Relation> {
    let candidate = |summary: &'a Summary| {
        let place = summary.place;
        let column = slice.column(place);
        let is_number = column.is_quantity();
        let is_told = is_number && column.role != Role::Given;
        Candidate {
            summary,
            stated: if is_told { summary.stated_extent(slice) } else { (f64::MIN, f64::MAX) },
            is_whole: is_number && slice.is_whole(place),
        }
    };
    let candidates: Vec<Candidate<'_>> = leaders.iter().copied().map(candidate).collect();
    let with_earlier = |(at, later): (usize, &Candidate<'_>)| {
        candidates[..at]
            .iter()
            .flat_map(|earlier| of_pair(slice, later, earlier))
            .collect::<Vec<_>>()
    };
    candidates.par_iter().enumerate().flat_map_iter(with_earlier).collect()
}

fn of_pair(slice: &Slice<'_>, later: &Candidate<'_>, earlier: &Candidate<'_>) -> Option<Relation> {
    // A law is about what holds now. The entry has the laws among given variables.
    let is_subject = |it: &Candidate<'_>| slice.column(it.summary.place).role == Role::Subject;
    let (a, b) = if is_subject(later) { (later, earlier) } else { (earlier, later) };
    let (first, second) = (slice.column(a.summary.place), slice.column(b.summary.place));
    let is_told = |it: &Candidate<'_>| {
        it.summary.is_plain_constant() && slice.column(it.summary.place).role != Role::Given
    };
    if !is_subject(a) || !first.is_comparable_to(second) || is_told(a) && is_told(b) {
        return None;
    }
    let is_ordered = first.is_quantity();
    let is_settled = |tally: &Tally| match first.kind {
        Type::Flag => tally.equal > 0 && tally.less + tally.greater > 0,
        _ if is_ordered => tally.less > 0 && tally.greater > 0,
        _ => tally.less + tally.greater > 0,
    };
    let Tally { less, equal, greater } = compare(first.keys(), second.keys(), is_settled);
    let (of, to) = (|| first.name(), || second.name());
    if less + greater == 0 {
        return (equal > 0).then(|| Relation::Equal { of: of(), to: to() });
    }
    if first.kind == Type::Flag {
        let is_opposite = equal == 0 && less > 0 && greater > 0 && less + greater >= ORDER_SAMPLES;
        return is_opposite.then(|| Relation::Opposite { of: of(), to: to() });
    }
    if !is_ordered {
        let (a, b) = (a.summary, b.summary);
        let may_contain = !first.traits.is_address && a.has_many_values() && b.has_many_values();
        let holder = |whole, part| may_contain.then(|| pairs::holder(slice, whole, part)).flatten();
        return holder(a.place, b.place).or_else(|| holder(b.place, a.place));
    }
    let has_three = |it: &Candidate<'_>| it.is_whole && it.summary.few.len() >= 3;
    if let Some(line) =
        (has_three(a) && has_three(b)).then(|| line(first.keys(), second.keys())).flatten()
    {
        let (of, operands) = (of(), vec![to()]);
        return Some(Relation::Formula { of, operands, formula: line, slack: 0.0 });
    }
    let ((low, of), (high, to)) = match (less, greater) {
        _ if less + equal + greater < ORDER_SAMPLES => return None,
        (_, 0) => ((a, first), (b, second)),
        (0, _) => ((b, second), (a, first)),
        _ => return None,
    };
    let (of, to) = (of.name(), to.name());
    match equal {
        0 => (low.stated.1 >= high.stated.0).then_some(Relation::Below { of, to }),
        _ => (low.stated.1 > high.stated.0).then_some(Relation::AtMost { of, to }),
    }
}

/// Stops early once the tally `is_settled`. Most pairs are within a few samples.
fn compare(a: &[f64], b: &[f64], is_settled: impl Fn(&Tally) -> bool) -> Tally {
    let (mut tally, mut start, mut stride) = (Tally::default(), 0, 8);
    let len = a.len().min(b.len());
    while start < len && !is_settled(&tally) {
        let end = len.min(start + stride);
        for (a, b) in a[start..end].iter().zip(&b[start..end]) {
            tally.less += usize::from(a < b);
            tally.equal += usize::from(a == b);
            tally.greater += usize::from(a > b);
        }
        (start, stride) = (end, 1024.min(2 * stride));
    }
    tally
}

/// `ys` from `xs`, if all are on one slanted line, at three places or more. Both are whole numbers.
fn line(ys: &[f64], xs: &[f64]) -> Option<Formula> {
    let mut points = xs.iter().zip(ys).filter(|(x, y)| !(*x + *y).is_nan());
    let (&x0, &y0) = points.next()?;
    let mut steps = points.map(|(x, y)| (x - x0, y - y0)).filter(|&step| step != (0.0, 0.0));
    let (dx, dy) = steps.next().filter(|&(dx, dy)| dx != 0.0 && dy != 0.0)?;
    let mut has_third = false;
    for (x, y) in steps {
        let product = |a: f64, b: f64| i128::from(a as i64) * i128::from(b as i64);
        if product(x, dy) != product(y, dx) {
            return None;
        }
        has_third |= x != dx;
    }
    has_third.then(|| Formula::Linear { a: dy / dx, b: 0.0, c: (y0 * dx - x0 * dy) / dx + 0.0 })
}
