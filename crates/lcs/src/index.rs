//! Many traces, stored as the positions of each symbol.

mod search;
mod window;

use std::fmt;
use std::ops::Range;

pub use search::{Hit, Search};

use crate::alphabet::{Alphabet, sizes_to_starts};

/// Traces, arranged so that a [`Search`] reads only the positions of its query's symbols.
///
/// It takes 4 bytes a call, 8 for each distinct symbol of each trace, and a few words for each
/// distinct symbol overall. It does not keep the traces, which it numbers from 0.
#[derive(Clone)]
pub struct Index {
    traces: usize,
    alphabet: Alphabet,
    /// Where each rank's *runs* begin. A run is the positions of one symbol in one trace.
    first_run: Vec<u32>,
    run_traces: Vec<u32>,
    run_starts: Vec<u32>,
    positions: Vec<u32>,
}

/// An [`Index`] was given more than it can number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an index holds at most {LIMIT} calls and as many traces; split the traces among several")]
#[non_exhaustive]
pub struct TooLarge;

const LIMIT: usize = u32::MAX as usize - 1;

impl Index {
    /// Indexes the traces, in time linear in their calls.
    ///
    /// # Errors
    ///
    /// If they have 2³² − 1 calls or more in all.
    pub fn new<T: AsRef<[u32]>>(traces: &[T]) -> Result<Self, TooLarge> {
        let calls = traces.iter().map(|trace| trace.as_ref().len()).fold(0, usize::saturating_add);
        if calls.max(traces.len()) > LIMIT {
            return Err(TooLarge);
        }
        let numbered = || (0u32..).zip(traces.iter().map(T::as_ref));

        let mut alphabet = Alphabet::new(calls / 8);
        let (mut next_position, mut next_run, mut last_trace) = (vec![0], vec![0], vec![u32::MAX]);
        for (number, trace) in numbered() {
            for &symbol in trace {
                let rank = alphabet.insert(symbol) as usize;
                if rank == last_trace.len() {
                    next_position.push(0);
                    next_run.push(0);
                    last_trace.push(u32::MAX);
                }
                next_position[rank] += 1;
                next_run[rank] += u32::from(last_trace[rank] != number);
                last_trace[rank] = number;
            }
        }
        next_run.push(0);
        sizes_to_starts(&mut next_position);
        sizes_to_starts(&mut next_run);

        let first_run = next_run.clone();
        let runs = first_run[alphabet.ranks()] as usize;
        let (mut run_traces, mut run_starts) = (vec![0; runs], vec![calls as u32; runs + 1]);
        let mut positions = vec![0; calls];
        last_trace.fill(u32::MAX);
        for (number, trace) in numbered() {
            for (position, &symbol) in (0..).zip(trace) {
                let rank = alphabet.rank(symbol);
                if last_trace[rank] != number {
                    last_trace[rank] = number;
                    run_traces[next_run[rank] as usize] = number;
                    run_starts[next_run[rank] as usize] = next_position[rank];
                    next_run[rank] += 1;
                }
                positions[next_position[rank] as usize] = position;
                next_position[rank] += 1;
            }
        }
        Ok(Self { traces: traces.len(), alphabet, first_run, run_traces, run_starts, positions })
    }

    /// Begins a search for the traces that score best against `query`.
    pub fn search<'a>(&'a self, query: &'a [u32]) -> Search<'a> {
        Search::new(self, query)
    }

    /// How many traces there are.
    pub fn len(&self) -> usize {
        self.traces
    }

    /// Whether there is no trace.
    pub fn is_empty(&self) -> bool {
        self.traces == 0
    }

    /// Each trace that has `symbol`, in order, with the symbol's ascending positions in it.
    ///
    /// The iterator's length says how rare the symbol is.
    pub fn occurrences(&self, symbol: u32) -> impl ExactSizeIterator<Item = (usize, &[u32])> {
        self.runs(symbol).map(|run| (self.run_traces[run] as usize, self.run_positions(run)))
    }

    /// The memory that the index holds.
    pub fn bytes(&self) -> usize {
        let lists = [&self.first_run, &self.run_traces, &self.run_starts, &self.positions];
        self.alphabet.bytes() + lists.iter().map(|list| 4 * list.capacity()).sum::<usize>()
    }

    fn runs(&self, symbol: u32) -> Range<usize> {
        let rank = self.alphabet.rank(symbol);
        self.first_run[rank] as usize..self.first_run[rank + 1] as usize
    }

    #[inline]
    fn run_positions(&self, run: usize) -> &[u32] {
        &self.positions[self.run_starts[run] as usize..self.run_starts[run + 1] as usize]
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Index")
            .field("traces", &self.traces)
            .field("calls", &self.positions.len())
            .finish_non_exhaustive()
    }
}
