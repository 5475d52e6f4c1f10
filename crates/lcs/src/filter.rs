//! Passing over the calls of a trace that cannot matter.

use crate::Kernel;

/// How many calls are sifted at a time.
pub(crate) const BLOCK: usize = 256;

/// Room for a block's offsets, and for a vector store that starts at the last of them.
pub(crate) type Offsets = [u32; BLOCK + 16];

/// A Bloom filter small enough to be probed in vector registers: one bit in each of two banks.
#[derive(Clone)]
pub(crate) struct Filter {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only vectors probe it"))]
    pub(crate) banks: [[u32; 16]; 2],
}

impl Filter {
    pub(crate) const MULTIPLIER: u32 = 0x9e37_79b1;
    /// For each bank, where in the hash the numbers of its word and of its bit begin.
    pub(crate) const FIELDS: [(u32, u32); 2] = [(28, 23), (19, 14)];

    pub(crate) fn new(symbols: &[u32]) -> Self {
        let mut banks = [[0; 16]; 2];
        for symbol in symbols {
            let hash = symbol.wrapping_mul(Self::MULTIPLIER);
            for (bank, (word, bit)) in banks.iter_mut().zip(Self::FIELDS) {
                // Counted from the top, so that a left shift brings the bit to the sign.
                bank[(hash >> word & 15) as usize] |= 1 << 31 >> (hash >> bit & 31);
            }
        }
        Self { banks }
    }
}

/// How many calls at the start of `trace` surely leave `column` as it is.
///
/// A call changes a column only if it equals the query's symbol in a row whose bit is set: a *live*
/// symbol. A column of m rows changes at most m(m + 1)/2 times, however long the trace is, and
/// frequent symbols soon stop being live. So most of a long trace is a search for a few rare values.
pub(crate) fn idle_calls(
    kernel: Kernel,
    query: &[u32],
    column: impl Iterator<Item = u64>,
    is_live: impl Fn(u32) -> bool,
    trace: &[u32],
) -> usize {
    const MOST_LIVE: usize = 64;
    if trace.len() < 4 * BLOCK {
        return 0;
    }
    let (mut live, mut count) = ([0; MOST_LIVE], 0);
    for (symbols, word) in query.chunks(64).zip(column) {
        for row in set_bits(word).take_while(|&row| row < symbols.len()) {
            if count == MOST_LIVE {
                return 0;
            }
            live[count] = symbols[row];
            count += 1;
        }
    }
    let live = &live[..count];
    let idle_blocks = match count {
        0 => return trace.len(),
        1..=2 => blocks_without::<2>(kernel, live, trace),
        3..=4 => blocks_without::<4>(kernel, live, trace),
        5..=8 => blocks_without::<8>(kernel, live, trace),
        _ => {
            let (filter, mut offsets) = (Filter::new(live), [0; _]);
            let is_idle = |block: &&[u32]| {
                let passed = kernel.sift(&filter, &is_live, block, &mut offsets);
                !passed.iter().any(|&offset| is_live(block[offset as usize]))
            };
            trace.chunks_exact(BLOCK).take_while(is_idle).count()
        }
    };
    idle_blocks * BLOCK
}

fn blocks_without<const N: usize>(kernel: Kernel, symbols: &[u32], trace: &[u32]) -> usize {
    let symbols: [u32; N] = std::array::from_fn(|at| symbols[at % symbols.len()]);
    kernel.vectorize(
        #[inline(always)]
        || {
            let (blocks, _) = trace.as_chunks::<BLOCK>();
            for (number, block) in blocks.iter().enumerate() {
                let mut found = false;
                for &call in block {
                    for symbol in symbols {
                        found |= call == symbol;
                    }
                }
                if found {
                    return number;
                }
            }
            blocks.len()
        },
    )
}

fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
