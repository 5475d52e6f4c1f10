//! Many queries at once, each in a lane of a vector.

use std::cmp::Reverse;
use std::fmt;

use rayon::prelude::*;

use crate::alphabet::Alphabet;
use crate::column::Column;
use crate::{Kernel, Query};

/// How many calls are turned into ranks at a time.
const CHUNK: usize = 512;
/// Symbols below this are looked up directly. Such a table is smaller than its group's masks can be.
const DENSE_LIMIT: usize = 1 << 16;

/// Many sequences, prepared for comparison with the same traces.
///
/// For a dozen queries or more, this is faster than a [`Query`] for each. Queries of more than 256
/// symbols gain nothing.
///
/// ```
/// let stacks = reenact_lcs::Batch::new(&[vec![1, 2, 3], vec![3, 1]]);
/// assert_eq!(stacks.lengths(&[1, 9, 2, 3]), [3, 1]);
/// assert_eq!(stacks.lengths_each(&[[3, 1], [2, 9]]), [[1, 2], [1, 0]]);
/// ```
pub struct Batch {
    kernel: Kernel,
    queries: usize,
    groups: Vec<Box<dyn Compare + Send + Sync>>,
}

/// A query, after its place in the batch.
type Numbered<'a> = (usize, &'a [u32]);

impl Batch {
    /// Prepares `queries` for the fastest kernel that this machine has.
    pub fn new<T: AsRef<[u32]>>(queries: &[T]) -> Self {
        Self::with_kernel(queries, Kernel::best())
    }

    /// Prepares `queries` for one kernel.
    pub fn with_kernel<T: AsRef<[u32]>>(queries: &[T], kernel: Kernel) -> Self {
        let mut sorted: Vec<Numbered<'_>> = queries.iter().map(T::as_ref).enumerate().collect();
        let width = |query: &[u32]| query.len().next_power_of_two().max(16);
        // Stacks that begin alike share symbols, so that their group passes over more calls.
        sorted.sort_unstable_by_key(|&(_, query)| (Reverse(width(query)), query));
        let mut groups = Vec::<Box<dyn Compare + Send + Sync>>::new();
        let mut rest = &sorted[..];
        while let Some(&(number, query)) = rest.first() {
            groups.push(match width(query) {
                16 => Box::new(Group::<u16, 64, 1>::take(&mut rest)),
                32 => Box::new(Group::<u32, 32, 1>::take(&mut rest)),
                64 => Box::new(Group::<u64, 32, 1>::take(&mut rest)),
                128 => Box::new(Group::<u64, 16, 2>::take(&mut rest)),
                256 => Box::new(Group::<u64, 8, 4>::take(&mut rest)),
                _ => {
                    rest = &rest[1..];
                    Box::new((number, Query::with_kernel(query, kernel)))
                }
            });
        }
        Self { kernel, queries: queries.len(), groups }
    }

    /// For each query, in order, the length of a longest common subsequence with `trace`.
    pub fn lengths(&self, trace: &[u32]) -> Vec<usize> {
        let mut lengths = vec![0; self.queries];
        self.groups.iter().for_each(|group| group.compare(self.kernel, trace, &mut lengths));
        lengths
    }

    /// The [`lengths`](Self::lengths) for each trace, computed in parallel.
    pub fn lengths_each<T: AsRef<[u32]> + Sync>(&self, traces: &[T]) -> Vec<Vec<usize>> {
        traces.par_iter().map(|trace| self.lengths(trace.as_ref())).collect()
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Batch")
            .field("queries", &self.queries)
            .field("kernel", &self.kernel)
            .finish_non_exhaustive()
    }
}

/// Some of a batch's queries.
trait Compare {
    /// Sets their places in `lengths`.
    fn compare(&self, kernel: Kernel, trace: &[u32], lengths: &mut [usize]);
}

impl Compare for (usize, Query) {
    fn compare(&self, _: Kernel, trace: &[u32], lengths: &mut [usize]) {
        lengths[self.0] = self.1.clone().length(trace);
    }
}

/// As many queries as keep their columns in registers. Each column has `WORDS` words.
struct Group<C, const LANES: usize, const WORDS: usize> {
    numbers: Vec<usize>,
    alphabet: Alphabet,
    /// By rank.
    masks: Vec<Masks<C, LANES, WORDS>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Masks<C, const LANES: usize, const WORDS: usize>([[C; LANES]; WORDS]);

impl<C: Column, const LANES: usize, const WORDS: usize> Group<C, LANES, WORDS> {
    fn take(queries: &mut &[Numbered<'_>]) -> Self {
        let taken;
        (taken, *queries) = queries.split_at(queries.len().min(LANES));
        let mut alphabet = Alphabet::new(DENSE_LIMIT);
        for &symbol in taken.iter().flat_map(|(_, query)| *query) {
            alphabet.insert(symbol);
        }
        let mut masks = vec![Masks([[C::ZERO; LANES]; WORDS]); alphabet.ranks()];
        for (lane, (_, query)) in taken.iter().enumerate() {
            for (row, &symbol) in query.iter().enumerate() {
                let mask = &mut masks[alphabet.rank(symbol)].0[row / C::ROWS][lane];
                *mask = *mask | C::ONE << (row % C::ROWS);
            }
        }
        Self { numbers: taken.iter().map(|&(number, _)| number).collect(), alphabet, masks }
    }
}

impl<C: Column, const LANES: usize, const WORDS: usize> Compare for Group<C, LANES, WORDS> {
    fn compare(&self, kernel: Kernel, trace: &[u32], lengths: &mut [usize]) {
        kernel.vectorize(
            #[inline(always)]
            |_| {
                let mut columns = [[!C::ZERO; LANES]; WORDS];
                let mut ranks = [0; CHUNK];
                for chunk in trace.chunks(CHUNK) {
                    for &rank in self.alphabet.known_ranks(chunk, &mut ranks) {
                        let masks = &self.masks[rank as usize].0;
                        let mut carries = [C::ZERO; LANES];
                        for (words, masks) in columns.iter_mut().zip(masks) {
                            for lane in 0..LANES {
                                words[lane] =
                                    words[lane].carrying_step(masks[lane], &mut carries[lane]);
                            }
                        }
                    }
                }
                for (lane, &number) in self.numbers.iter().enumerate() {
                    lengths[number] = columns.iter().map(|words| words[lane].length()).sum();
                }
            },
        );
    }
}
