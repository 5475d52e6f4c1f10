//! Queries of up to 128 symbols, whose column fits in one or two machine words.

use std::hint::select_unpredictable;

use crate::column::Column;
use crate::filter::{BLOCK, Filter, idle_calls};
use crate::wavefront::{self, Wavefront};
use crate::{Kernel, Match};

pub(crate) type HalfWord = Short<u32, 32, 1024, 1024>;
pub(crate) type OneWord = Short<u64, 64, 4096, 64>;
pub(crate) type TwoWords = Short<u128, 128, 16384, 128>;

/// Where the query's calls are dense, this many in a row that change nothing are taken for a loop.
const CALM: usize = 16;

/// `SLOTS` is `ROWS` squared, so that some multiplier surely keeps all symbols apart: each pair
/// collides for at most 2 in `SLOTS` of the odd multipliers. Where there is room for as many `ENTRIES`,
/// a slot is its own entry, which saves a load for each call.
#[derive(Clone)]
pub(crate) struct Short<C, const ROWS: usize, const SLOTS: usize, const ENTRIES: usize> {
    len: usize,
    /// The bits of a column that stand for rows of the query.
    used: C,
    filter: Filter,
    query: [u32; ROWS],
    /// A perfect hash from each symbol to its entry.
    multiplier: u32,
    slots: [u8; SLOTS],
    symbols: [u32; ENTRIES],
    masks: [C; ENTRIES],
}

impl<C: Column, const ROWS: usize, const SLOTS: usize, const ENTRIES: usize>
    Short<C, ROWS, SLOTS, ENTRIES>
{
    pub(crate) const MAX_LEN: usize = ROWS;

    pub(crate) fn new(query: &[u32]) -> Box<Self> {
        let mut short = Box::new(Self {
            len: query.len(),
            used: if query.len() == ROWS { !C::ZERO } else { !(!C::ZERO << query.len()) },
            filter: Filter::new(query.iter().copied()),
            query: [0; _],
            multiplier: Filter::MULTIPLIER,
            slots: [0; _],
            symbols: [0; _],
            masks: [C::ZERO; _],
        });
        short.query[..query.len()].copy_from_slice(query);
        while !short.fill_slots(query) {
            // Twice an odd number, so that every odd multiplier gets its turn.
            short.multiplier = short.multiplier.wrapping_add(0x6a09_e666);
        }
        for (row, &symbol) in query.iter().enumerate() {
            let entry = short.entry(symbol);
            short.masks[entry] = short.masks[entry] | C::ONE << row;
        }
        short
    }

    /// Whether every symbol got a slot of its own. Other slots may name any entry.
    fn fill_slots(&mut self, query: &[u32]) -> bool {
        for (row, &symbol) in query.iter().enumerate().rev() {
            self.slots[self.slot(symbol)] = row as u8;
            self.symbols[self.entry(symbol)] = symbol;
        }
        query.iter().all(|&symbol| self.symbols[self.entry(symbol)] == symbol)
    }

    #[inline(always)]
    fn slot(&self, symbol: u32) -> usize {
        (symbol.wrapping_mul(self.multiplier) >> (32 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    fn entry(&self, symbol: u32) -> usize {
        let slot = self.slot(symbol);
        if ENTRIES == SLOTS { slot } else { usize::from(self.slots[slot]) % ENTRIES }
    }

    /// The rows that hold `symbol`.
    #[inline(always)]
    pub(crate) fn mask(&self, symbol: u32) -> C {
        let entry = self.entry(symbol);
        select_unpredictable(self.symbols[entry] == symbol, self.masks[entry], C::ZERO)
    }

    /// The column after the whole trace.
    pub(crate) fn column(&self, kernel: Kernel, trace: &[u32]) -> C {
        kernel.vectorize(
            #[inline(always)]
            |kernel| {
                let (mut column, mut rest) = (!C::ZERO, trace);
                while !rest.is_empty() && column & self.used != C::ZERO {
                    let before = column;
                    // In a whole block, no offset needs checking.
                    let (taken, is_calm) = match rest.first_chunk::<BLOCK>() {
                        Some(block) => self.advance(kernel, &mut column, block),
                        None => self.advance(kernel, &mut column, rest),
                    };
                    rest = &rest[taken..];
                    if is_calm || column == before && rest.len() >= 4 * BLOCK {
                        let live = (column & self.used).rows().map(|row| self.query[row % ROWS]);
                        let is_live = |call| self.mask(call) & column != C::ZERO;
                        rest = &rest[idle_calls(kernel, live, is_live, rest)..];
                    }
                }
                column
            },
        )
    }

    /// Moves the column over the start of `block`. Says how far, and whether a loop seems to run there.
    #[inline(always)]
    fn advance(&self, kernel: Kernel, column: &mut C, block: &[u32]) -> (usize, bool) {
        let take = |column: C, call| column.step(self.mask(call));
        if kernel == Kernel::PORTABLE {
            // Without vectors, sifting a call costs as much as taking it.
            *column = block.iter().copied().fold(*column, take);
            return (block.len(), false);
        }
        let mut offsets = [0; _];
        let (passed, sifted) = self.filter.sift(kernel, |_| true, block, 3 * CALM, &mut offsets);
        let call = |&offset: &u8| block[usize::from(offset)];
        let (runs, tail) = passed.as_chunks::<CALM>();
        for run in runs {
            let before = std::mem::replace(column, run.iter().map(call).fold(*column, take));
            if *column == before && 4 * passed.len() >= sifted {
                return (usize::from(run[CALM - 1]) + 1, true);
            }
        }
        *column = tail.iter().map(call).fold(*column, take);
        (sifted, false)
    }

    pub(crate) fn find(&self, kernel: Kernel, trace: &[u32]) -> Match {
        if !wavefront::fits::<u32>(trace) {
            return self.scan::<u64, 16>(kernel, trace);
        }
        match self.len.min(ROWS) {
            ..=8 => self.scan::<u32, 1>(kernel, trace),
            9..=16 => self.scan::<u32, 2>(kernel, trace),
            17..=32 => self.scan::<u32, 4>(kernel, trace),
            33..=48 => self.scan::<u32, 6>(kernel, trace),
            49..=64 => self.scan::<u32, 8>(kernel, trace),
            65..=96 => self.scan::<u32, 12>(kernel, trace),
            _ => self.scan::<u32, 16>(kernel, trace),
        }
    }

    fn scan<T: wavefront::Cell, const DEPTH: usize>(&self, kernel: Kernel, trace: &[u32]) -> Match {
        let in_query = |call| self.mask(call) != C::ZERO;
        let absent = (0..u32::MAX).rev().find(|&symbol| !in_query(symbol)).unwrap_or_default();
        kernel.vectorize(
            #[inline(always)]
            |kernel| {
                let mut front = Wavefront::<T, DEPTH>::new(&self.query[..self.len], absent);
                let mut offsets = [0; _];
                for (number, block) in trace.chunks(BLOCK).enumerate() {
                    let (passed, _) =
                        self.filter.sift(kernel, in_query, block, usize::MAX, &mut offsets);
                    front.take(number * BLOCK, block, passed);
                    if front.best().length() == self.len && front.best().span() == self.len {
                        break;
                    }
                }
                front.finish(trace.len())
            },
        )
    }
}
