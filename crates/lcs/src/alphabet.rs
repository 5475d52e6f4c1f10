//! Small consecutive numbers for symbols of any value.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

/// Gives the distinct symbols *ranks* from 1, in order of first sight. Rank 0 is every other symbol.
#[derive(Clone, Debug)]
pub(crate) struct Alphabet {
    /// By symbol, for the symbols below `dense_limit`.
    dense: Vec<u32>,
    dense_limit: usize,
    sparse: FxHashMap<u32, u32>,
    ranks: u32,
}

impl Alphabet {
    /// An empty alphabet, whose direct table will have at most `dense_limit` entries.
    pub(crate) fn new(dense_limit: usize) -> Self {
        Self { dense: Vec::new(), dense_limit, sparse: FxHashMap::default(), ranks: 1 }
    }

    #[inline]
    pub(crate) fn insert(&mut self, symbol: u32) -> u32 {
        let at = symbol as usize;
        let rank = if at < self.dense_limit {
            if at >= self.dense.len() {
                self.dense.resize((at + 1).next_power_of_two().min(self.dense_limit), 0);
            }
            &mut self.dense[at]
        } else {
            self.sparse.entry(symbol).or_insert(0)
        };
        if *rank == 0 {
            *rank = self.ranks;
            self.ranks += 1;
        }
        *rank
    }

    #[inline]
    pub(crate) fn rank(&self, symbol: u32) -> usize {
        self.dense.get(symbol as usize).or_else(|| self.sparse.get(&symbol)).map_or(0, |&rank| rank)
            as usize
    }

    /// The ranks of those `calls` that have one, in `room`, which must be as long as the calls.
    #[inline(always)]
    pub(crate) fn known_ranks<'a>(&self, calls: &[u32], room: &'a mut [u32]) -> &'a [u32] {
        let mut kept = 0;
        let mut keep = |rank: u32| {
            room[kept] = rank;
            kept += usize::from(rank != 0);
        };
        match self.dense.len().checked_sub(1).filter(|_| self.sparse.is_empty()) {
            // Whether a call lies in the table cannot be predicted, so this does not branch on it.
            Some(last) => calls.iter().map(|&call| call as usize).for_each(|call| {
                keep(select_unpredictable(call <= last, self.dense[call.min(last)], 0));
            }),
            None => calls.iter().for_each(|&call| keep(self.rank(call) as u32)),
        }
        &room[..kept]
    }

    /// How many ranks there are, with rank 0.
    pub(crate) fn ranks(&self) -> usize {
        self.ranks as usize
    }

    pub(crate) fn bytes(&self) -> usize {
        // A hash table has a control byte an entry, and is at most seven eighths full.
        self.dense.capacity() * 4 + self.sparse.capacity() * 9 * 8 / 7
    }
}

/// Turns each group's size into its start. With a last size of 0, the last start is the total.
pub(crate) fn sizes_to_starts(sizes: &mut [u32]) {
    let mut total = 0;
    for size in sizes {
        total += std::mem::replace(size, total);
    }
}
