//! One trace's match, from the positions of the query's symbols, without reading most of them.
//!
//! A *pass* finds how early a longest subsequence can end, by jumping to each symbol's next position
//! along the diagonals of the LCS table (the method of Nakatsu, Kambayashi and Yajima). It takes
//! about (length × rows left out) jumps, however long the trace is.
//!
//! The score to beat limits the span. If the earliest end is e, no window within that limit starts
//! before e − limit, so the next pass starts there. Most traces are ruled out in a few passes.
//!
//! The commonest symbols have most of the positions and lengthen a window least. Passes leave them
//! out, as if they always matched, until the rest of the query fits the limit. So do the symbols that
//! first come late in the trace: until then they are surely left out, which saves a diagonal each.

use crate::span::Scan;
use crate::{Kernel, Match};

/// An end that no subsequence has.
const NEVER: u32 = u32::MAX;

pub(super) struct WindowFinder<'a> {
    kernel: Kernel,
    /// For each row of the query whose symbol the trace has, its positions that are still of use.
    rows: Vec<&'a [u32]>,
    /// The same without the commonest symbols.
    rare_rows: Vec<&'a [u32]>,
    /// The rare rows without those that come late.
    early_rows: Vec<&'a [u32]>,
    all_rows: Vec<&'a [u32]>,
    /// The earliest end of a subsequence of each length from 1.
    ends: Vec<u32>,
    matches: Vec<(u32, u32)>,
    scan: Scan,
}

impl<'a> WindowFinder<'a> {
    pub(super) fn new(kernel: Kernel) -> Self {
        let (rows, rare_rows, early_rows, all_rows, ends, matches, scan) = Default::default();
        Self { kernel, rows, rare_rows, early_rows, all_rows, ends, matches, scan }
    }

    /// The match, given each row's positions, of which there must be some. May be `None` if its score
    /// is below `floor`.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        rows: impl ExactSizeIterator<Item = &'a [u32]>,
        floor: f64,
    ) -> Option<Match> {
        keep(&mut self.all_rows, rows, |row| !row.is_empty());
        self.rows.clone_from(&self.all_rows);

        let (length, mut end) = self.longest();
        // Rounded up, since only the caller's comparison of scores is exact.
        let mut limit = if floor > 0.0 { (length as f64 / floor + 1.0) as u32 } else { NEVER };
        let spare = self.rows.len() - length;
        let positions: usize = self.rows.iter().map(|row| row.len()).sum();
        let count = self.rows.len();
        let most = if positions >= 8 * count { positions * 3 / 4 } else { 0 };
        keep(&mut self.rare_rows, self.rows.iter().copied(), |row| row.len() * count <= most);
        keep(&mut self.early_rows, self.rare_rows.iter().copied(), |row| row[0] < end);
        let early_spare = spare - (self.rare_rows.len() - self.early_rows.len());
        let late_ends = self.rare_rows.iter().map(|row| row[0] + 1).filter(|&late| late > end);
        let late_end = late_ends.min().unwrap_or(0);

        let mut budget = 256 + 4 * positions;
        let (mut from, mut best) = (0, None);
        while end != NEVER && limit as usize >= length {
            if end - from <= limit {
                let start = self.latest_start(length, end);
                best = Some(Match::new(length, start as usize..end as usize));
                limit = end - start - 1;
            }
            from = end - limit;
            // Periodic traces have many windows just over the limit, and jumping gains nothing.
            let Some(left) = budget.checked_sub(length * (spare + 1)) else {
                return Some(self.scan_all());
            };
            budget = left;
            end = if late_end.saturating_sub(from) > limit {
                earliest_end(self.kernel, &mut self.early_rows, early_spare, from, &mut self.ends)
                    .min(late_end)
            } else {
                earliest_end(self.kernel, &mut self.rare_rows, spare, from, &mut self.ends)
            };
            if end != NEVER && end - from <= limit {
                end = earliest_end(self.kernel, &mut self.rows, spare, from, &mut self.ends);
            }
        }
        best
    }

    /// The LCS length, and how early such a subsequence can end.
    #[inline(always)]
    fn longest(&mut self) -> (usize, u32) {
        self.ends.clear();
        self.ends.resize(self.rows.len(), NEVER);
        let (mut length, mut skipped) = (0, 0);
        while skipped + length.max(1) <= self.rows.len() {
            let rows = &mut self.rows[skipped..];
            length = follow_diagonal::<false>(self.kernel, rows, &mut self.ends, 0);
            skipped += 1;
        }
        (length, self.ends[length - 1])
    }

    /// The mirror image of [`earliest_end`], for an `end` that it returned.
    fn latest_start(&mut self, length: usize, end: u32) -> u32 {
        // One more than each start, so that 0 is none.
        let starts = &mut self.ends[..length];
        starts.fill(0);
        for skipped in 0..=self.rows.len() - length {
            let mut before = end;
            for (row, start) in self.all_rows.iter().rev().skip(skipped).zip(&mut *starts) {
                let earlier = &row[..row.partition_point(|&position| position < before)];
                *start = earlier.last().map_or(0, |position| position + 1).max(*start);
                let Some(position) = start.checked_sub(1) else { break };
                before = position;
            }
        }
        starts[length - 1] - 1
    }

    /// The match, from every position in turn.
    #[cold]
    fn scan_all(&mut self) -> Match {
        self.matches.clear();
        // Rows of one symbol share their positions; they are listed once.
        let mut by_symbol: Vec<u32> = (0..self.all_rows.len() as u32).rev().collect();
        let symbol = |row: &u32| self.all_rows[*row as usize].as_ptr();
        by_symbol.sort_by_key(symbol);
        let groups: Vec<&[u32]> = by_symbol.chunk_by(|a, b| symbol(a) == symbol(b)).collect();
        for (group, rows) in (0..).zip(&groups) {
            self.matches.extend(self.all_rows[rows[0] as usize].iter().map(|&at| (at, group)));
        }
        self.matches.sort();
        self.scan.reset(self.all_rows.len());
        for &(position, group) in &self.matches {
            for &row in groups[group as usize] {
                self.scan.take(position as usize, row as usize);
            }
        }
        self.scan.best()
    }
}

/// A filter with no branch, since which rows pass cannot be predicted.
#[inline(always)]
fn keep<'a>(
    kept: &mut Vec<&'a [u32]>,
    rows: impl ExactSizeIterator<Item = &'a [u32]>,
    is_wanted: impl Fn(&[u32]) -> bool,
) {
    kept.resize(rows.len(), &[]);
    let mut count = 0;
    for row in rows {
        kept[count] = row;
        count += usize::from(is_wanted(row));
    }
    kept.truncate(count);
}

/// How early a subsequence that leaves out `spare` rows can end, among the calls from `from` on.
#[inline(always)]
fn earliest_end(
    kernel: Kernel,
    rows: &mut [&[u32]],
    spare: usize,
    from: u32,
    ends: &mut [u32],
) -> u32 {
    if rows.len() <= spare {
        return from;
    }
    let ends = &mut ends[..rows.len() - spare];
    ends.fill(NEVER);
    for skipped in 0..spare {
        follow_diagonal::<false>(kernel, &mut rows[skipped..], ends, from);
    }
    // The last diagonal asks each row for its earliest position, and `from` only grows.
    follow_diagonal::<true>(kernel, &mut rows[spare..], ends, from);
    ends[ends.len() - 1]
}

/// Improves `ends[k]` with the subsequences whose last symbol is `rows[k]`, and returns how many
/// lengths have an end. With `TRIM`, drops the positions that were passed over.
#[inline(always)]
fn follow_diagonal<const TRIM: bool>(
    kernel: Kernel,
    rows: &mut [&[u32]],
    ends: &mut [u32],
    mut from: u32,
) -> usize {
    let mut length = 0;
    for (row, end) in rows.iter_mut().zip(ends) {
        let later = &row[kernel.count_below(row, from)..];
        if TRIM {
            *row = later;
        }
        *end = later.first().map_or(NEVER, |position| position + 1).min(*end);
        if *end == NEVER {
            break;
        }
        from = *end;
        length += 1;
    }
    length
}
