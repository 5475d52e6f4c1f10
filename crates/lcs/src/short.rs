//! Queries of up to 64 symbols, whose column of the LCS table is one machine word.
//!
//! Bit i of a *column* is clear where the LCS with the first i + 1 symbols of the query is longer
//! than with the first i. The clear bits therefore count the length, and one addition moves the
//! column on by a call (the bit-vector method of Allison and Dix, in Hyyrö's form).

use crate::filter::{BLOCK, Filter, idle_calls};
use crate::span::NarrowScan;
use crate::{Kernel, Match};

/// Enough that some multiplier surely keeps 64 symbols apart: each of their 2,016 pairs collides
/// for at most 2 in 4,096 of the odd multipliers.
const SLOT_BITS: u32 = 12;

#[derive(Clone)]
pub(crate) struct Short {
    len: usize,
    filter: Filter,
    /// A perfect hash from each symbol to the first row that has it.
    multiplier: u32,
    slots: [u8; 1 << SLOT_BITS],
    symbols: [u32; Self::MAX_LEN],
    masks: [u64; Self::MAX_LEN],
}

/// The column after a call whose symbol stands in the rows of `mask`.
#[inline(always)]
pub(crate) fn step(column: u64, mask: u64) -> u64 {
    column.wrapping_add(column & mask) | (column & !mask)
}

impl Short {
    pub(crate) const MAX_LEN: usize = 64;

    pub(crate) fn new(query: &[u32]) -> Self {
        let mut short = Self {
            len: query.len(),
            filter: Filter::new(query),
            multiplier: Filter::MULTIPLIER,
            slots: [0; _],
            symbols: [0; _],
            masks: [0; _],
        };
        short.symbols[..query.len()].copy_from_slice(query);
        while !short.fill_slots(query) {
            // Twice an odd number, so that every odd multiplier gets its turn.
            short.multiplier = short.multiplier.wrapping_add(0x6a09_e666);
        }
        for (row, &symbol) in query.iter().enumerate() {
            short.masks[usize::from(short.slots[short.slot(symbol)])] |= 1 << row;
        }
        short
    }

    /// Whether every symbol got a slot of its own. Other slots may name any row.
    fn fill_slots(&mut self, query: &[u32]) -> bool {
        for (row, &symbol) in query.iter().enumerate().rev() {
            self.slots[self.slot(symbol)] = row as u8;
        }
        query.iter().all(|&symbol| query[usize::from(self.slots[self.slot(symbol)])] == symbol)
    }

    #[inline(always)]
    fn slot(&self, symbol: u32) -> usize {
        (symbol.wrapping_mul(self.multiplier) >> (32 - SLOT_BITS)) as usize
    }

    /// The rows that hold `symbol`.
    #[inline(always)]
    pub(crate) fn mask(&self, symbol: u32) -> u64 {
        let row = usize::from(self.slots[self.slot(symbol)]) % Self::MAX_LEN;
        std::hint::select_unpredictable(self.symbols[row] == symbol, self.masks[row], 0)
    }

    /// The column after the whole trace.
    pub(crate) fn column(&self, kernel: Kernel, query: &[u32], mut trace: &[u32]) -> u64 {
        let (mut column, mut offsets) = (u64::MAX, [0; _]);
        while !trace.is_empty() {
            let (block, rest) = trace.split_at(trace.len().min(BLOCK));
            let before = column;
            let advance = |column, call| step(column, self.mask(call));
            column = if kernel == Kernel::PORTABLE {
                // Without vectors, sifting a call costs as much as taking it.
                block.iter().copied().fold(column, advance)
            } else {
                let passed = kernel.sift(&self.filter, |_| true, block, &mut offsets);
                passed.iter().map(|&offset| block[offset as usize]).fold(column, advance)
            };
            trace = rest;
            if column == before {
                let is_live = |call| self.mask(call) & column != 0;
                trace = &rest[idle_calls(kernel, query, [column].into_iter(), is_live, rest)..];
            }
        }
        column
    }

    pub(crate) fn find(&self, kernel: Kernel, trace: &[u32]) -> Match {
        match self.len {
            ..=8 => self.scan::<8>(kernel, trace),
            9..=16 => self.scan::<16>(kernel, trace),
            17..=32 => self.scan::<32>(kernel, trace),
            _ => self.scan::<64>(kernel, trace),
        }
    }

    fn scan<const ROWS: usize>(&self, kernel: Kernel, trace: &[u32]) -> Match {
        kernel.narrow().vectorize(
            #[inline(always)]
            || {
                let (mut scan, mut offsets) = (NarrowScan::<ROWS>::new(), [0; _]);
                let in_query = |call| self.mask(call) != 0;
                for (number, block) in trace.chunks(BLOCK).enumerate() {
                    for &offset in kernel.sift(&self.filter, in_query, block, &mut offsets) {
                        let offset = offset as usize;
                        scan.take(number * BLOCK + offset, self.mask(block[offset]));
                    }
                    if scan.best().length() == self.len && scan.best().span() == self.len {
                        break;
                    }
                }
                scan.best()
            },
        )
    }
}
