//! The shortest window that holds a longest common subsequence.
//!
//! Each prefix of the query keeps its best chain of matches so far: the longest, and of those the
//! one that starts latest. That is enough, because every beginning of an LCS is itself as long as
//! its prefixes allow. Length and start are packed into one number, so "best" is a maximum. Only
//! the calls that match do any work.

use std::ops::Range;

/// A longest common subsequence, and the shortest window of the trace that holds one.
///
/// The default is the match of two sequences that have nothing in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Match {
    length: usize,
    start: usize,
    end: usize,
}

impl Match {
    pub(crate) fn new(length: usize, window: Range<usize>) -> Self {
        Self { length, start: window.start, end: window.end }
    }

    /// How many symbols the subsequence has.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The part of the trace from the first matched call through the last; `0..0` if there is none.
    pub fn window(&self) -> Range<usize> {
        self.start..self.end
    }

    /// How many calls the window has, counting both ends.
    pub fn span(&self) -> usize {
        self.end - self.start
    }

    /// Length over span: 1 if the matched calls are adjacent, and 0 if nothing is in common.
    pub fn score(&self) -> f64 {
        if self.length == 0 { 0.0 } else { self.length as f64 / self.span() as f64 }
    }

    /// Takes the chain that ends at `position`, if it is better.
    #[inline(always)]
    fn consider(&mut self, chain: u64, start_bits: u32, position: usize) {
        let length = (chain >> start_bits) as usize;
        let start = (chain & ((1 << start_bits) - 1)) as usize;
        // One test, which is rarely true, in the place of two that are hard to predict.
        if length + usize::from(position + 1 - start < self.span()) > self.length {
            std::hint::cold_path();
            *self = Self { length, start, end: position + 1 };
        }
    }
}

/// A scan for a query of any length.
#[derive(Clone, Default)]
pub(crate) struct Scan {
    /// The best chain among the rows before each row.
    chains: Vec<u64>,
    best: Match,
}

impl Scan {
    /// Starts again, for a query of `rows` symbols.
    pub(crate) fn reset(&mut self, rows: usize) {
        self.chains.clear();
        self.chains.resize(rows, 0);
        self.best = Match::default();
    }

    /// Takes a match. Positions must ascend, and the rows of one position descend.
    #[inline]
    pub(crate) fn take(&mut self, position: usize, row: usize) {
        let start_bits = (self.chains.len() as u64).leading_zeros();
        let chain = self.chains[row].max(position as u64) + (1 << start_bits);
        for kept in self.chains[row + 1..].iter_mut().take_while(|kept| **kept < chain) {
            *kept = chain;
        }
        self.best.consider(chain, start_bits, position);
    }

    pub(crate) fn best(&self) -> Match {
        self.best
    }
}
