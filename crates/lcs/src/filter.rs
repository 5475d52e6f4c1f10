//! Passing over the calls of a trace that cannot matter.

use crate::Kernel;

/// How many calls a kernel probes at once.
pub(crate) const PROBED: usize = 32;
/// How many calls are sifted at a time, so that an offset is a byte.
pub(crate) const BLOCK: usize = 256;

/// Room for a block's offsets, and for eight bytes stored at the last of them.
pub(crate) type Offsets = [u8; BLOCK + 8];

/// A Bloom filter small enough to be probed in vector registers.
///
/// Each of the two highest bytes of a symbol's hash names a bit in a bank of its own. Bits 4 to 6
/// are the place in a byte and the others pick the byte, which suits x86's byte shuffle.
#[derive(Clone, Copy)]
pub(crate) struct Filter {
    pub(crate) banks: [[u8; 32]; 2],
}

impl Filter {
    pub(crate) const MULTIPLIER: u32 = 0x9e37_79b1;

    #[inline(always)]
    pub(crate) fn new(symbols: impl Iterator<Item = u32>) -> Self {
        // Whole banks are joined, since a vector cannot be loaded soon after its bytes were stored.
        static LONE_BITS: [[u8; 32]; 256] = {
            let (mut banks, mut name) = ([[0; 32]; 256], 0);
            while name < 256 {
                banks[name][name % 16 + name / 128 * 16] = 1 << (name / 16 % 8);
                name += 1;
            }
            banks
        };
        let mut banks = [[0; 32]; 2];
        for symbol in symbols {
            let names = symbol.wrapping_mul(Self::MULTIPLIER).to_be_bytes();
            for (bank, name) in banks.iter_mut().zip(names) {
                let lone = &LONE_BITS[usize::from(name)];
                *bank = std::array::from_fn(|at| bank[at] | lone[at]);
            }
        }
        Self { banks }
    }

    /// The offsets of the calls in `block` that are `wanted`, and of a few others. The filter must
    /// hold the wanted symbols. It stops once it has `enough`, and also says how far it came.
    #[inline(always)]
    pub(crate) fn sift<'a>(
        &self,
        kernel: Kernel,
        wanted: impl Fn(u32) -> bool,
        block: &[u32],
        enough: usize,
        offsets: &'a mut Offsets,
    ) -> (&'a [u8], usize) {
        /// The numbers of each byte's set bits, a byte each.
        static SET_BITS: [u64; 256] = {
            let (mut numbers, mut bits) = ([0; 256], 1usize);
            while bits < 256 {
                numbers[bits] = numbers[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
                bits += 1;
            }
            numbers
        };
        const EIGHTS: u64 = u64::from_le_bytes([8; 8]);
        let (mut count, mut first) = (0, 0u64);
        let mut list = |passed: u32| {
            // Real calls come in bursts, with long stretches of other methods before them.
            if count == 0 && passed == 0 {
                first = first.wrapping_add(4 * EIGHTS);
                return 0;
            }
            for bits in passed.to_le_bytes() {
                let numbers = SET_BITS[usize::from(bits)].wrapping_add(first);
                offsets[count % BLOCK..][..8].copy_from_slice(&numbers.to_le_bytes());
                count += bits.count_ones() as usize;
                first = first.wrapping_add(EIGHTS);
            }
            count
        };
        let (whole, tail) = block.as_chunks();
        for (done, calls) in (1..).zip(whole) {
            let count = list(kernel.probe(self, &wanted, calls));
            if count >= enough {
                return (&offsets[..count], done * PROBED);
            }
        }
        if !tail.is_empty() {
            let last = match block.last_chunk() {
                Some(calls) => kernel.probe(self, &wanted, calls),
                None => u32::MAX,
            };
            list(last >> (PROBED - tail.len()));
        }
        (&offsets[..count], block.len())
    }
}

/// How many calls at the start of `trace` surely leave a column as it is.
///
/// A call changes a column only if it equals the query's symbol in a row whose bit is set: a *live*
/// symbol. A column of m rows changes at most m(m + 1)/2 times, however long the trace is, and
/// frequent symbols soon stop being live. So most of a long trace is a search for a few rare values.
#[inline(always)]
pub(crate) fn idle_calls(
    kernel: Kernel,
    live: impl Iterator<Item = u32> + Clone,
    is_live: impl Fn(u32) -> bool,
    trace: &[u32],
) -> usize {
    let mut idle = 0;
    if trace.len() >= 4 * BLOCK {
        idle = match live.clone().take(9).count() {
            0 => return trace.len(),
            1..=2 => calls_without::<2>(live.clone(), trace),
            3..=4 => calls_without::<4>(live.clone(), trace),
            5..=8 if kernel == Kernel::PORTABLE => calls_without::<8>(live.clone(), trace),
            _ => 0,
        };
    }
    let filter = Filter::new(live);
    for calls in trace[idle..].as_chunks().0 {
        let mut passed = kernel.probe(&filter, &is_live, calls);
        while passed != 0 {
            let offset = passed.trailing_zeros() as usize;
            if is_live(calls[offset]) {
                return idle + offset;
            }
            passed &= passed - 1;
        }
        idle += PROBED;
    }
    idle
}

/// A few symbols are compared sooner than they are hashed.
#[inline(always)]
fn calls_without<const N: usize>(
    symbols: impl Iterator<Item = u32> + Clone,
    trace: &[u32],
) -> usize {
    let mut symbols = symbols.cycle();
    let symbols: [u32; N] = std::array::from_fn(|_| symbols.next().unwrap_or_default());
    let mut idle = 0;
    for block in trace.as_chunks::<BLOCK>().0 {
        let mut found = false;
        for &call in block {
            for symbol in symbols {
                found |= call == symbol;
            }
        }
        if found {
            break;
        }
        idle += BLOCK;
    }
    idle
}
