//! The subsequence itself, in linear memory: Hirschberg's halving, on bit-parallel columns.

use crate::column::Column;
use crate::short::OneWord;
use crate::{Kernel, Query};

/// The positions `(in a, in b)` of one longest common subsequence, ascending.
///
/// It takes linear memory, and a few times as long as [`length`](crate::length). The subsequence
/// need not be the most compact; [`Query::align`] gives that one.
///
/// ```
/// assert_eq!(reenact_lcs::align(&[1, 2, 3], &[2, 9, 3]), [(1, 0), (2, 2)]);
/// ```
pub fn align(a: &[u32], b: &[u32]) -> Vec<(usize, usize)> {
    align_on(Kernel::best(), a, b)
}

pub(crate) fn align_on(kernel: Kernel, a: &[u32], b: &[u32]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    if a.len() <= b.len() {
        append(kernel, a, b, (0, 0), &mut pairs);
    } else {
        append(kernel, b, a, (0, 0), &mut pairs);
        pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
    }
    pairs
}

/// The lengths of the common prefix, and of the common suffix of what is left.
pub(crate) fn common_ends(a: &[u32], b: &[u32]) -> (usize, usize) {
    let same = |(a, b): &(&u32, &u32)| a == b;
    let prefix = a.iter().zip(b).take_while(same).count();
    (prefix, a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(same).count())
}

fn append(
    kernel: Kernel,
    query: &[u32],
    trace: &[u32],
    origin: (usize, usize),
    pairs: &mut Vec<(usize, usize)>,
) {
    let (prefix, suffix) = common_ends(query, trace);
    let diagonal = |from: (usize, usize), len| (0..len).map(move |at| (from.0 + at, from.1 + at));
    pairs.extend(diagonal(origin, prefix));
    let query = &query[prefix..query.len() - suffix];
    let trace = &trace[prefix..trace.len() - suffix];
    let origin = (origin.0 + prefix, origin.1 + prefix);

    if query.len() <= OneWord::MAX_LEN {
        pairs.extend(walk_back(query, trace).map(|(row, call)| (origin.0 + row, origin.1 + call)));
    } else if trace.len() <= OneWord::MAX_LEN {
        pairs.extend(walk_back(trace, query).map(|(call, row)| (origin.0 + row, origin.1 + call)));
    } else {
        let (early, late) = trace.split_at(trace.len() / 2);
        let row = best_split(kernel, query, early, late);
        append(kernel, &query[..row], early, origin, pairs);
        append(kernel, &query[row..], late, (origin.0 + row, origin.1 + early.len()), pairs);
    }
    pairs.extend(diagonal((origin.0 + query.len(), origin.1 + trace.len()), suffix));
}

/// How much of the query an LCS spends on the early half of the trace.
fn best_split(kernel: Kernel, query: &[u32], early: &[u32], late: &[u32]) -> usize {
    let reversed = |symbols: &[u32]| symbols.iter().rev().copied().collect::<Vec<_>>();
    let before = Query::with_kernel(query, kernel).prefix_lengths(early);
    let after = Query::with_kernel(&reversed(query), kernel).prefix_lengths(&reversed(late));
    (0..=query.len()).max_by_key(|&row| before[row] + after[query.len() - row]).unwrap_or(0)
}

/// Aligns a short query from the columns that differ from the one before: 2,080 at most.
fn walk_back(query: &[u32], trace: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    let short = OneWord::new(query);
    let (mut column, mut changes) = (u64::MAX, Vec::new());
    for (position, &call) in trace.iter().enumerate() {
        let next = column.step(short.mask(call));
        if next != column {
            changes.push((position, column, next));
            column = next;
        }
    }
    let (mut rows_left, mut pairs) = (u64::MAX, Vec::new());
    for (position, before, after) in changes.into_iter().rev() {
        let (before, after) = (!before & rows_left, !after & rows_left);
        if after.count_ones() > before.count_ones() {
            let row = after.ilog2();
            pairs.push((row as usize, position));
            rows_left = (1 << row) - 1;
        }
    }
    pairs.into_iter().rev()
}
