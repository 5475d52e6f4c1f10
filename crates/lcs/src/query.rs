//! A query prepared for many traces.

use std::fmt;

use rayon::prelude::*;

use crate::column::Column;
use crate::long::Long;
use crate::short::{HalfWord, OneWord, TwoWords};
use crate::{Kernel, Match};

/// A sequence prepared for comparison with many traces.
///
/// It owns all the memory that [`length`](Self::length) and [`find`](Self::find) need, which is why
/// they take `&mut self` and never allocate. Clone it for another thread.
#[derive(Clone)]
pub struct Query {
    symbols: Vec<u32>,
    kernel: Kernel,
    engine: Engine,
}

#[derive(Clone)]
enum Engine {
    HalfWord(Box<HalfWord>),
    OneWord(Box<OneWord>),
    TwoWords(Box<TwoWords>),
    Long(Box<Long>),
}

impl Query {
    /// Prepares `symbols` for the fastest kernel that this machine has, in linear time and memory.
    pub fn new(symbols: &[u32]) -> Self {
        Self::with_kernel(symbols, Kernel::best())
    }

    /// Prepares `symbols` for one kernel.
    pub fn with_kernel(symbols: &[u32], kernel: Kernel) -> Self {
        let engine = if symbols.len() <= HalfWord::MAX_LEN {
            Engine::HalfWord(HalfWord::new(symbols))
        } else if symbols.len() <= OneWord::MAX_LEN {
            Engine::OneWord(OneWord::new(symbols))
        } else if symbols.len() <= TwoWords::MAX_LEN {
            Engine::TwoWords(TwoWords::new(symbols))
        } else {
            Engine::Long(Box::new(Long::new(symbols)))
        };
        Self { symbols: symbols.to_vec(), kernel, engine }
    }

    /// The sequence that was prepared.
    pub fn symbols(&self) -> &[u32] {
        &self.symbols
    }

    /// The length of a longest common subsequence with `trace`.
    pub fn length(&mut self, trace: &[u32]) -> usize {
        match &mut self.engine {
            Engine::HalfWord(short) => short.column(self.kernel, trace).length(),
            Engine::OneWord(short) => short.column(self.kernel, trace).length(),
            Engine::TwoWords(short) => short.column(self.kernel, trace).length(),
            Engine::Long(long) => {
                long.column(self.kernel, &self.symbols, trace).map(Column::length).sum()
            }
        }
    }

    /// The shortest window of `trace` that holds a longest common subsequence; of equally short
    /// ones, the first.
    ///
    /// Each call of the trace that the query also has costs time in proportion to the query's
    /// length. Between two long sequences, that is far slower than [`length`](Self::length).
    pub fn find(&mut self, trace: &[u32]) -> Match {
        match &mut self.engine {
            Engine::HalfWord(short) => short.find(self.kernel, trace),
            Engine::OneWord(short) => short.find(self.kernel, trace),
            Engine::TwoWords(short) => short.find(self.kernel, trace),
            Engine::Long(long) => long.find(trace),
        }
    }

    /// The positions `(in the query, in the trace)` of a longest common subsequence that spans
    /// exactly the window of [`find`](Self::find).
    pub fn align(&mut self, trace: &[u32]) -> Vec<(usize, usize)> {
        let window = self.find(trace).window();
        let mut pairs = crate::align::align_on(self.kernel, &self.symbols, &trace[window.clone()]);
        pairs.iter_mut().for_each(|pair| pair.1 += window.start);
        pairs
    }

    /// The [`length`](Self::length) for each trace, computed in parallel.
    pub fn length_each<T: AsRef<[u32]> + Sync>(&self, traces: &[T]) -> Vec<usize> {
        self.each(traces, Self::length)
    }

    /// What [`find`](Self::find) gives for each trace, computed in parallel.
    pub fn find_each<T: AsRef<[u32]> + Sync>(&self, traces: &[T]) -> Vec<Match> {
        self.each(traces, Self::find)
    }

    fn each<T: AsRef<[u32]> + Sync, R: Send>(
        &self,
        traces: &[T],
        compare: fn(&mut Self, &[u32]) -> R,
    ) -> Vec<R> {
        traces
            .par_iter()
            .map_init(|| self.clone(), |query, trace| compare(query, trace.as_ref()))
            .collect()
    }

    /// The LCS length of `trace` with each prefix of the query, from the empty one up.
    pub(crate) fn prefix_lengths(&mut self, trace: &[u32]) -> Vec<usize> {
        let words: Vec<u64> = match &mut self.engine {
            Engine::HalfWord(short) => vec![short.column(self.kernel, trace).into()],
            Engine::OneWord(short) => vec![short.column(self.kernel, trace)],
            Engine::TwoWords(short) => {
                let column = short.column(self.kernel, trace);
                vec![column as u64, (column >> 64) as u64]
            }
            Engine::Long(long) => long.column(self.kernel, &self.symbols, trace).collect(),
        };
        let mut lengths = vec![0; self.symbols.len() + 1];
        for row in 0..self.symbols.len() {
            lengths[row + 1] = lengths[row] + (!words[row / 64] >> (row % 64) & 1) as usize;
        }
        lengths
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Query")
            .field("symbols", &self.symbols)
            .field("kernel", &self.kernel)
            .finish_non_exhaustive()
    }
}
