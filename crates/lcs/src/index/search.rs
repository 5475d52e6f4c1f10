//! Ranking the traces of an index.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Index;
use super::window::WindowFinder;
use crate::kernel::prefetch;
use crate::{Kernel, Match};

/// How many positions of a symbol's next run are requested ahead.
const PREFETCHED: usize = 128;

/// A search of an [`Index`], which [`top`](Self::top) or [`all`](Self::all) runs.
///
/// Hits come by descending score, then by descending length, then in the order of the traces. A
/// trace that has nothing in common with the query is never a hit.
///
/// A lone shared symbol scores 1, so ask for more than that. CrashDroid's Algorithm 2, for a stack
/// with its outermost call first, is:
///
/// ```
/// # let index = reenact_lcs::Index::new(&[vec![1, 2, 9, 3], vec![1, 2], vec![3]])?;
/// # let (stack, n, tau) = ([1, 2, 3], 2, 0.5);
/// let innermost = stack[stack.len() - 1];
/// let hits = index.search(&stack).containing(innermost).min_shared(n).min_score(tau).all();
/// # assert_eq!(hits.iter().map(|hit| hit.trace()).collect::<Vec<_>>(), [0]);
/// # Ok::<(), reenact_lcs::TooLarge>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a search does nothing until `top` or `all` runs it"]
pub struct Search<'a> {
    index: &'a Index,
    query: &'a [u32],
    required: Vec<u32>,
    min_shared: usize,
    min_score: f64,
    kernel: Kernel,
}

/// A trace that a [`Search`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hit {
    trace: usize,
    matched: Match,
}

impl Hit {
    /// The trace's place among those that were indexed.
    pub fn trace(&self) -> usize {
        self.trace
    }

    /// What [`find`](crate::find) gives for the query and this trace.
    pub fn matched(&self) -> Match {
        self.matched
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(index: &'a Index, query: &'a [u32]) -> Self {
        let kernel = Kernel::best();
        Self { index, query, required: Vec::new(), min_shared: 0, min_score: 0.0, kernel }
    }

    /// Keeps only the traces that have `symbol`. Call it again to require several.
    pub fn containing(mut self, symbol: u32) -> Self {
        self.required.push(symbol);
        self
    }

    /// Keeps only the traces that have at least `count` of the query's distinct symbols.
    pub fn min_shared(mut self, count: usize) -> Self {
        self.min_shared = count;
        self
    }

    /// Keeps only the traces whose score is `score` or more. No score reaches NaN.
    pub fn min_score(mut self, score: f64) -> Self {
        self.min_score = score;
        self
    }

    /// Uses this kernel, not the fastest.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = kernel;
        self
    }

    /// Every hit.
    pub fn all(&self) -> Vec<Hit> {
        self.top(usize::MAX)
    }

    /// The first `count` hits. The fewer, the more of each trace can be skipped.
    pub fn top(&self, count: usize) -> Vec<Hit> {
        if count == 0 || self.min_score.is_nan() {
            return Vec::new();
        }
        let mut symbols = self.query.to_vec();
        symbols.sort_unstable();
        symbols.dedup();
        let rows: Vec<usize> =
            self.query.iter().map(|row| symbols.partition_point(|symbol| symbol < row)).collect();

        let leaders = Leaders::new(count, self.min_score);
        let traces = self.index.len();
        // Several shares a thread even out the load; long ones keep the reads sequential.
        let share = traces.div_ceil(24 * rayon::current_num_threads()).max(1);
        (0..traces).into_par_iter().step_by(share).with_max_len(1).for_each(|first| {
            self.kernel.vectorize(
                #[inline(always)]
                |_| self.rank(&symbols, &rows, first..traces.min(first + share), &leaders),
            );
        });
        leaders.into_hits()
    }

    /// `rows` is the query, as places in its distinct `symbols`.
    #[inline(always)]
    fn rank(&self, symbols: &[u32], rows: &[usize], traces: Range<usize>, leaders: &Leaders) {
        let cursors = |symbols: &[u32]| -> Vec<_> {
            symbols.iter().map(|&symbol| Cursor::new(self.index, symbol, traces.start)).collect()
        };
        let (mut required, mut cursors) = (cursors(&self.required), cursors(symbols));
        let mut positions: Vec<&[u32]> = vec![&[]; symbols.len()];
        let mut finder = WindowFinder::new(self.kernel);
        let mut next = traces.start;
        loop {
            let candidate = if required.is_empty() {
                cursors.iter_mut().map(|cursor| cursor.seek(next)).min()
            } else {
                required.iter_mut().map(|cursor| cursor.seek(next)).max()
            };
            let Some(trace) = candidate.filter(|&trace| trace < traces.end) else { return };
            next = trace + 1;
            if required.iter_mut().any(|cursor| cursor.seek(trace) != trace) {
                continue;
            }
            let mut shared = 0;
            for (cursor, positions) in cursors.iter_mut().zip(&mut positions) {
                *positions = cursor.take(trace);
                shared += usize::from(!positions.is_empty());
            }
            if shared >= self.min_shared.max(1)
                && let Some(matched) =
                    finder.find(rows.iter().map(|&row| positions[row]), leaders.floor())
            {
                leaders.offer(Hit { trace, matched });
            }
        }
    }
}

/// A walk along the runs of one symbol.
struct Cursor<'a> {
    index: &'a Index,
    runs: Range<usize>,
}

impl<'a> Cursor<'a> {
    fn new(index: &'a Index, symbol: u32, first_trace: usize) -> Self {
        let mut runs = index.runs(symbol);
        runs.start +=
            index.run_traces[runs.clone()].partition_point(|&trace| (trace as usize) < first_trace);
        Self { index, runs }
    }

    /// Moves to the first trace from `trace` on that has the symbol; `usize::MAX` if none has.
    #[inline(always)]
    fn seek(&mut self, trace: usize) -> usize {
        while !self.runs.is_empty() {
            let found = self.index.run_traces[self.runs.start] as usize;
            if found >= trace {
                return found;
            }
            self.runs.start += 1;
        }
        usize::MAX
    }

    /// The symbol's positions in `trace`, which the cursor then leaves behind.
    #[inline(always)]
    fn take(&mut self, trace: usize) -> &'a [u32] {
        if self.seek(trace) != trace {
            return &[];
        }
        self.runs.start += 1;
        if !self.runs.is_empty() {
            // Jumps through a run defeat the processor's own guess at what is read next.
            let next = self.index.run_positions(self.runs.start);
            prefetch(&next[..next.len().min(PREFETCHED)]);
            let later = self.runs.end.min(self.runs.start + 32) - 1;
            prefetch(&self.index.run_traces[later..=later]);
            prefetch(&self.index.run_starts[later..=later]);
        }
        self.index.run_positions(self.runs.start - 1)
    }
}

/// The best hits so far, of all threads.
///
/// The floor only rules out scores strictly below `count` others, and the order of hits is total.
/// So the timing of threads changes how much is skipped, and never the result.
struct Leaders {
    count: usize,
    /// The bits of the least score that can still get in.
    floor: AtomicU64,
    worst_first: Mutex<BinaryHeap<Ranked>>,
}

impl Leaders {
    fn new(count: usize, floor: f64) -> Self {
        Self { count, floor: floor.to_bits().into(), worst_first: Mutex::default() }
    }

    fn floor(&self) -> f64 {
        f64::from_bits(self.floor.load(Relaxed))
    }

    fn offer(&self, hit: Hit) {
        if hit.matched.score() < self.floor() {
            return;
        }
        let mut leaders = self.worst_first.lock().unwrap_or_else(PoisonError::into_inner);
        leaders.push(Ranked(hit));
        if leaders.len() > self.count {
            leaders.pop();
        }
        if let Some(worst) = leaders.peek().filter(|_| leaders.len() == self.count) {
            self.floor.store(worst.0.matched.score().to_bits(), Relaxed);
        }
    }

    fn into_hits(self) -> Vec<Hit> {
        let leaders = self.worst_first.into_inner().unwrap_or_else(PoisonError::into_inner);
        leaders.into_sorted_vec().into_iter().map(|ranked| ranked.0).collect()
    }
}

/// Orders hits from the best to the worst.
#[derive(PartialEq, Eq)]
struct Ranked(Hit);

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        let (this, other) = (self.0, other.0);
        (other.matched.score().total_cmp(&this.matched.score()))
            .then(other.matched.length().cmp(&this.matched.length()))
            .then(this.trace.cmp(&other.trace))
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
