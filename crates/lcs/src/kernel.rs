//! The inner loops, and the choice among them. This module and its children hold all `unsafe` code.

#![allow(unsafe_code, reason = "vector instructions")]

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::cell::Cell;
use std::fmt;

use crate::filter::{Filter, PROBED};
use crate::long::Line;

/// The instructions that the inner loops use. The fastest is picked at run time; name another only
/// to compare or test them.
///
/// ```
/// use reenact_lcs::{Kernel, Query};
///
/// for kernel in Kernel::available() {
///     assert_eq!(Query::with_kernel(&[1, 2], kernel).length(&[2, 1, 2]), 2, "{kernel}");
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel(Instructions);

/// Only [`Kernel::available`] makes the vector variants, so each proves that the processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Kernel {
    /// Plain Rust, which every machine runs.
    pub const PORTABLE: Self = Self(Instructions::Portable);

    /// The fastest kernel that this machine runs.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// The kernels that this machine runs, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Instructions::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Instructions::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Instructions::Avx512),
            #[cfg(target_arch = "aarch64")]
            arm::has_neon().then_some(Instructions::Neon),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// Runs `work`, which must be `#[inline(always)]`, compiled for this kernel's instructions. It
    /// is given the kernel as a constant, so that no choice is left in its loops.
    #[inline(always)]
    pub(crate) fn vectorize<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self.0 {
            Instructions::Portable => work(Self::PORTABLE),
            // SAFETY: the variant proves that the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::with_avx512(work) },
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => work(Self(Instructions::Neon)),
        }
    }

    /// A bit for each of the `calls` that is `wanted`, and for a few others. Vector kernels ask
    /// `filter`, which must hold the wanted symbols.
    #[inline(always)]
    #[allow(unused_variables, reason = "some machines have no vector kernel")]
    pub(crate) fn probe(
        self,
        filter: &Filter,
        wanted: impl Fn(u32) -> bool,
        calls: &[u32; PROBED],
    ) -> u32 {
        match self.0 {
            Instructions::Portable => {
                calls.iter().rfold(0, |passed, &call| 2 * passed + u32::from(wanted(call)))
            }
            // SAFETY: the variant proves that the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 | Instructions::Avx512 => unsafe { x86::probe(filter, calls) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => unsafe { arm::probe(filter, calls) },
        }
    }

    /// Moves a strip's column on by each call's mask. A call's carry comes in from the strip before
    /// and goes out to the next. Masks are empty past their first `WORDS` words.
    pub(crate) fn advance_strip<'a, const LINES: usize, const WORDS: usize>(
        self,
        column: &mut [Line; LINES],
        calls: impl Iterator<Item = (&'a [Line; LINES], &'a Cell<u8>)>,
    ) {
        match self.0 {
            // SAFETY: the variant proves that the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::advance_strip_avx2(column, calls) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::advance_strip_avx512(column, calls) },
            _ => advance_strip::<LINES, WORDS>(column, calls),
        }
    }

    /// How many of the ascending `positions` are below `bound`. Fastest if few are.
    #[inline(always)]
    pub(crate) fn count_below(self, positions: &[u32], bound: u32) -> usize {
        let near = self.count_near_below(positions, bound);
        if near < NEAR {
            return near;
        }
        // Halving a long list misses the cache at each step, so guess as if it were evenly spread.
        let (passed, last) = (positions[NEAR - 1], positions[positions.len() - 1]);
        if last < bound {
            return positions.len();
        }
        let share = (bound - passed) as f32 / (last - passed) as f32;
        let guess = NEAR / 2 + (share * (positions.len() - NEAR) as f32) as usize;
        let guess = guess.min(positions.len() - 1);
        let halve = |part: &[u32]| part.partition_point(|&position| position < bound);
        match self.count_near_below(&positions[guess..], bound) {
            0 => halve(&positions[..guess]),
            NEAR => guess + halve(&positions[guess..]),
            near => guess + near,
        }
    }

    /// The same among the first [`NEAR`] positions.
    #[inline(always)]
    fn count_near_below(self, positions: &[u32], bound: u32) -> usize {
        match (self.0, positions.first_chunk::<NEAR>()) {
            // SAFETY: the variant proves that the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, _) => unsafe { x86::count_below_avx512(positions, bound) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, _) => unsafe { x86::count_below_avx2(positions, bound) },
            (_, Some(near)) => {
                near.iter().map(|&position| u32::from(position < bound)).sum::<u32>() as usize
            }
            (_, None) => positions.partition_point(|&position| position < bound),
        }
    }
}

/// How many positions are compared at once: two of the widest vectors.
const NEAR: usize = 32;

/// Asks for `values` to be brought into the cache, where the machine has a way to ask.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch(values: &[u32]) {
    #[cfg(target_arch = "x86_64")]
    values.iter().step_by(16).for_each(x86::prefetch);
}

/// `portable`, `avx2`, `avx512` or `neon`.
impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "neon",
        })
    }
}

fn advance_strip<'a, const LINES: usize, const WORDS: usize>(
    column: &mut [Line; LINES],
    calls: impl Iterator<Item = (&'a [Line; LINES], &'a Cell<u8>)>,
) {
    let mut words: [u64; WORDS] = std::array::from_fn(|at| column[at / 8].0[at % 8]);
    for (mask, carried) in calls {
        let mut carry = carried.get() != 0;
        for (at, word) in words.iter_mut().enumerate() {
            let matched = *word & mask[at / 8].0[at % 8];
            let sum;
            (sum, carry) = word.carrying_add(matched, carry);
            *word = sum | (*word ^ matched);
        }
        carried.set(carry.into());
    }
    for (at, word) in words.into_iter().enumerate() {
        column[at / 8].0[at % 8] = word;
    }
}
