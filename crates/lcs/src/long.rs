//! Queries of more than 128 symbols, whose column is a long number.
//!
//! A table of match masks for the whole query would take (distinct symbols × length) bits, and miss
//! the cache. So the query is cut into *strips*. One strip at a time has a table, and runs over a
//! batch of calls with its part of the column in registers. It hands the next strip one carry for
//! each call, and passes over the calls that have neither a match in it nor a carry.

use std::cell::Cell;

use crate::alphabet::{Alphabet, sizes_to_starts};
use crate::column::Column;
use crate::filter::{BLOCK, idle_calls};
use crate::span::Scan;
use crate::{Kernel, Match};

/// 512 rows of a column or of a mask: a cache line, and the widest vector.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(crate) struct Line(pub(crate) [u64; 8]);

const LINE_ROWS: usize = 512;
const STRIP_LINES: usize = 4;
const STRIP_ROWS: usize = STRIP_LINES * LINE_ROWS;
/// Enough calls to pay for filling a strip's table.
const BATCH: usize = 32 * 1024;
/// More live symbols than this would fill a filter.
const MOST_LIVE: usize = 64;

#[derive(Clone)]
pub(crate) struct Long {
    alphabet: Alphabet,
    /// The query, as ranks.
    ranks: Vec<u32>,
    /// The rows of each rank, from the last to the first.
    rows: Vec<u32>,
    row_starts: Vec<u32>,
    table: StripTable,
    column: Vec<Line>,
    earlier_column: Vec<Line>,
    /// The batch's calls that the query has, as ranks.
    calls: Vec<u32>,
    carries: Vec<u8>,
    /// The places in `calls` that matter to a strip.
    busy: Vec<u16>,
    scan: Scan,
}

/// The match masks of one strip.
#[derive(Clone)]
struct StripTable {
    strip: Option<usize>,
    /// Lines in a mask.
    width: usize,
    /// Which mask each rank has. Mask 0 is empty.
    mask_of: Vec<u16>,
    masks: Vec<Line>,
}

impl Long {
    pub(crate) fn new(query: &[u32]) -> Self {
        let mut alphabet = Alphabet::new(64 * query.len());
        let ranks: Vec<u32> = query.iter().map(|&symbol| alphabet.insert(symbol)).collect();

        let mut row_starts = vec![0; alphabet.ranks() + 1];
        ranks.iter().for_each(|&rank| row_starts[rank as usize] += 1);
        sizes_to_starts(&mut row_starts);
        let (mut rows, mut next) = (vec![0; query.len()], row_starts.clone());
        for (row, &rank) in ranks.iter().enumerate().rev() {
            rows[next[rank as usize] as usize] = row as u32;
            next[rank as usize] += 1;
        }

        let lines = query.len().div_ceil(LINE_ROWS);
        let width = lines.next_power_of_two().min(STRIP_LINES);
        let masks = vec![Line([0; 8]); alphabet.ranks().min(STRIP_ROWS + 1) * width];
        let table = StripTable { strip: None, width, mask_of: vec![0; alphabet.ranks()], masks };
        let column = vec![Line([0; 8]); lines.next_multiple_of(width)];
        let batch = if lines > STRIP_LINES { BATCH } else { 4 * BLOCK };
        let mut scan = Scan::default();
        scan.reset(query.len());
        Self {
            alphabet,
            ranks,
            rows,
            row_starts,
            table,
            earlier_column: column.clone(),
            column,
            calls: vec![0; batch],
            carries: vec![0; batch],
            busy: vec![0; batch],
            scan,
        }
    }

    /// The words of the column after the whole trace.
    pub(crate) fn column(
        &mut self,
        kernel: Kernel,
        query: &[u32],
        mut trace: &[u32],
    ) -> impl Iterator<Item = u64> {
        self.column.fill(Line([u64::MAX; 8]));
        while !trace.is_empty() {
            let (batch, rest) = trace.split_at(trace.len().min(self.calls.len()));
            self.earlier_column.copy_from_slice(&self.column);
            self.advance(kernel, batch);
            trace = rest;
            if self.column == self.earlier_column && rest.len() >= 4 * BLOCK {
                trace = &rest[self.idle_calls(kernel, query, rest)..];
            }
        }
        self.words()
    }

    pub(crate) fn find(&mut self, trace: &[u32]) -> Match {
        self.scan.reset(self.ranks.len());
        for (position, &call) in trace.iter().enumerate() {
            for &row in &self.rows[self.rows_of(call)] {
                self.scan.take(position, row as usize);
            }
        }
        self.scan.best()
    }

    fn idle_calls(&self, kernel: Kernel, query: &[u32], trace: &[u32]) -> usize {
        let live = (query.chunks(64).zip(self.words()))
            .flat_map(|(symbols, word)| word.rows().map_while(|row| symbols.get(row).copied()));
        if live.clone().nth(MOST_LIVE).is_some() {
            return 0;
        }
        kernel.vectorize(
            #[inline(always)]
            |kernel| idle_calls(kernel, live, |call| self.is_live(call), trace),
        )
    }

    fn words(&self) -> impl Iterator<Item = u64> + Clone {
        self.column.iter().flat_map(|line| line.0)
    }

    fn rows_of(&self, symbol: u32) -> std::ops::Range<usize> {
        let rank = self.alphabet.rank(symbol);
        self.row_starts[rank] as usize..self.row_starts[rank + 1] as usize
    }

    fn is_live(&self, symbol: u32) -> bool {
        self.rows[self.rows_of(symbol)].iter().any(|&row| {
            let row = row as usize;
            self.column[row / LINE_ROWS].0[row / 64 % 8] >> (row % 64) & 1 == 1
        })
    }

    fn advance(&mut self, kernel: Kernel, batch: &[u32]) {
        let kept = self.alphabet.known_ranks(batch, &mut self.calls).len();
        self.carries[..kept].fill(0);
        // A few words are added sooner one by one than carries can cross a vector.
        match self.ranks.len() {
            ..=256 => self.run_strips::<1, 4>(Kernel::PORTABLE, kept),
            257..=512 => self.run_strips::<1, 8>(kernel, kept),
            513..=1024 => self.run_strips::<2, 16>(kernel, kept),
            _ => self.run_strips::<STRIP_LINES, { STRIP_LINES * 8 }>(kernel, kept),
        }
    }

    fn run_strips<const LINES: usize, const WORDS: usize>(&mut self, kernel: Kernel, calls: usize) {
        for (strip, column) in self.column.as_chunks_mut::<LINES>().0.iter_mut().enumerate() {
            self.table.load(strip, &self.ranks);
            let (masks, mask_of) = (self.table.masks.as_chunks().0, &self.table.mask_of[..]);
            let mut busy = 0;
            for (at, (&rank, &carry)) in self.calls[..calls].iter().zip(&self.carries).enumerate() {
                self.busy[busy] = at as u16;
                busy += usize::from(mask_of[rank as usize] | u16::from(carry) != 0);
            }
            let carries = Cell::from_mut(&mut self.carries[..]).as_slice_of_cells();
            let ranks = &self.calls[..];
            let calls = self.busy[..busy].iter().map(|&at| {
                let at = usize::from(at);
                (&masks[usize::from(mask_of[ranks[at] as usize])], &carries[at])
            });
            kernel.advance_strip::<LINES, WORDS>(column, calls);
        }
    }
}

impl StripTable {
    fn load(&mut self, strip: usize, query: &[u32]) {
        let ranks_of = |strip| query.chunks(STRIP_ROWS).nth(strip).unwrap_or_default();
        match self.strip.replace(strip) {
            Some(loaded) if loaded == strip => return,
            Some(loaded) => {
                ranks_of(loaded).iter().for_each(|&rank| self.mask_of[rank as usize] = 0)
            }
            None => {}
        }
        let mut used = 0;
        for (row, &rank) in ranks_of(strip).iter().enumerate() {
            let mask = &mut self.mask_of[rank as usize];
            if *mask == 0 {
                used += 1;
                *mask = used;
                self.masks[usize::from(used) * self.width..][..self.width].fill(Line([0; 8]));
            }
            let line = usize::from(*mask) * self.width + row / LINE_ROWS;
            self.masks[line].0[row / 64 % 8] |= 1 << (row % 64);
        }
    }
}
