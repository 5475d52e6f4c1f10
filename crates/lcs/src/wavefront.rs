//! The shortest span for a short query, eight cells of the table at a time.
//!
//! A cell holds the best chain of [`span`](crate::span), and needs the cells above it and before
//! it. So each lane of a vector takes a band of rows, and runs one call behind the lane above. A
//! call costs the same however many rows it matches, which recursion makes many.

use std::array::from_fn;
use std::ops::{Add, BitAnd, Not, Sub};

use crate::Match;
use crate::filter::BLOCK;

const LANES: usize = 8;

/// A chain's length in the highest byte, and its start below that. An empty chain starts at the
/// next call.
pub(crate) trait Cell:
    Copy
    + Default
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + Not<Output = Self>
    + Into<u64>
{
    /// What one more match adds.
    const MATCH: Self;

    fn at(position: usize) -> Self;
}

impl Cell for u32 {
    const MATCH: Self = 1 << 24;

    #[inline(always)]
    fn at(position: usize) -> Self {
        position as Self
    }
}

impl Cell for u64 {
    const MATCH: Self = 1 << 56;

    #[inline(always)]
    fn at(position: usize) -> Self {
        position as Self
    }
}

/// Whether such a cell can hold the trace's positions.
pub(crate) fn fits<T: Cell>(trace: &[u32]) -> bool {
    (trace.len() as u64) < T::MATCH.into()
}

/// For a query of at most `LANES * DEPTH` symbols. The last lane has the first rows.
pub(crate) struct Wavefront<T, const DEPTH: usize> {
    symbols: [[u32; LANES]; DEPTH],
    /// Zero in the rows past the query's end, which only hand their cells down.
    gains: [[T; LANES]; DEPTH],
    cells: [[T; LANES]; DEPTH],
    /// The cells above each lane's first row.
    tops: [T; LANES],
    /// The calls that have not left the first lane, and then those of a block.
    calls: [u32; LANES + BLOCK],
    positions: [T; LANES + BLOCK],
    /// A symbol that the query lacks, which fills the lanes before and after the trace.
    absent: u32,
    /// The best chain less the position of its last call, so that more is better, and that position.
    best: (T, T),
}

impl<T: Cell, const DEPTH: usize> Wavefront<T, DEPTH> {
    #[inline(always)]
    pub(crate) fn new(query: &[u32], absent: u32) -> Self {
        let zero = T::default();
        let mut symbols = [[absent; LANES]; DEPTH];
        let mut gains = [[zero; LANES]; DEPTH];
        for (row, &symbol) in query.iter().enumerate() {
            let lane = LANES - 1 - row / DEPTH;
            symbols[row % DEPTH][lane] = symbol;
            gains[row % DEPTH][lane] = T::MATCH;
        }
        Self {
            symbols,
            gains,
            cells: [[zero; LANES]; DEPTH],
            tops: [zero; LANES],
            calls: [absent; _],
            positions: [zero; _],
            absent,
            best: (T::MATCH - T::at(1), zero),
        }
    }

    /// Takes the calls at `offsets` of the block that begins at `start`.
    #[inline(always)]
    pub(crate) fn take(&mut self, start: usize, block: &[u32], offsets: &[u8]) {
        let places = self.calls[LANES..].iter_mut().zip(&mut self.positions[LANES..]);
        for ((call, position), &offset) in places.zip(offsets) {
            *call = block[usize::from(offset)];
            *position = T::at(start + usize::from(offset));
        }
        self.advance(offsets.len());
    }

    /// The match in a trace of `len` calls, which were all offered.
    #[inline(always)]
    pub(crate) fn finish(mut self, len: usize) -> Match {
        self.calls[LANES..][..LANES].fill(self.absent);
        self.positions[LANES..][..LANES].fill(T::at(len));
        self.advance(LANES);
        self.best()
    }

    /// The match among the calls that have passed all lanes.
    #[inline(always)]
    pub(crate) fn best(&self) -> Match {
        let (merit, last, unit): (u64, u64, u64) =
            (self.best.0.into(), self.best.1.into(), T::MATCH.into());
        let chain = merit + last;
        match chain / unit {
            0 => Match::default(),
            length => Match::new(length as usize, (chain % unit) as usize..last as usize + 1),
        }
    }

    #[inline(always)]
    fn advance(&mut self, count: usize) {
        let (mut cells, mut tops, mut best) = (self.cells, self.tops, self.best);
        for step in 0..count.min(BLOCK) {
            let calls: [u32; LANES] = from_fn(|lane| self.calls[step + lane]);
            let (bottoms, next) = (cells[DEPTH - 1], self.positions[step + LANES]);
            let mut above = from_fn(|lane| if lane + 1 < LANES { bottoms[lane + 1] } else { next });
            let mut diagonal = std::mem::replace(&mut tops, above);
            for (row, before) in cells.iter_mut().enumerate() {
                above = from_fn(|lane| {
                    let is_match = self.symbols[row][lane] == calls[lane];
                    let gate = if is_match { !T::default() } else { T::default() };
                    let extended = diagonal[lane] + (self.gains[row][lane] & gate);
                    extended.max(before[lane]).max(above[lane])
                });
                diagonal = std::mem::replace(before, above);
            }
            let position = self.positions[step];
            if above[0] > best.0 + position {
                std::hint::cold_path();
                best = (above[0] - position, position);
            }
        }
        (self.cells, self.tops, self.best) = (cells, tops, best);
        self.calls.copy_within(count..count + LANES, 0);
        self.positions.copy_within(count..count + LANES, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_cells_hold_positions_past_those_of_narrow_ones() {
        let mut front = Wavefront::<u64, 16>::new(&[1, 2, 3], 9);
        front.take(0, &[1, 2], &[0, 1]);
        front.take(1 << 30, &[1, 7, 2, 3], &[0, 2, 3]);
        assert_eq!(front.finish(1 << 31), Match::new(3, 1 << 30..(1 << 30) + 4));
    }
}
