//! The AVX2 and AVX-512 loops. None gathers: tables are probed in registers or read a line at a time.

use std::arch::x86_64::*;
use std::cell::Cell;
use std::mem::transmute;

use super::{Instructions, Kernel, NEAR};
use crate::filter::{Filter, PROBED};
use crate::long::Line;

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn with_avx2<R>(work: impl FnOnce(Kernel) -> R) -> R {
    work(Kernel(Instructions::Avx2))
}

#[target_feature(enable = "avx512f,avx512dq,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn with_avx512<R>(work: impl FnOnce(Kernel) -> R) -> R {
    work(Kernel(Instructions::Avx512))
}

/// Safe functions that view plain numbers as vectors, and back.
macro_rules! casts {
    ($($name:ident: $from:ty => $to:ty;)*) => {$(
        #[inline(always)]
        fn $name(value: $from) -> $to {
            // SAFETY: both types have the same size, and every bit pattern is valid for both.
            unsafe { transmute::<$from, $to>(value) }
        }
    )*};
}

casts! {
    from_8: [u32; 8] => __m256i;
    from_bytes: [u8; 32] => __m256i;
    from_16: [u32; 16] => __m512i;
    from_line: Line => __m512i;
    to_line: __m512i => Line;
    from_words: [u64; 4] => __m256i;
    to_halves: Line => [__m256i; 2];
    from_halves: [__m256i; 2] => Line;
}

#[inline(always)]
pub(super) fn prefetch(value: &u32) {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
}

/// How many calls ahead of a probe memory is requested.
const READ_AHEAD: usize = 1024;

/// The first 16 values, or all of them and zeros, with the mask of the lanes that were filled.
#[inline]
#[target_feature(enable = "avx512f,bmi2")]
fn load_up_to_16(values: &[u32]) -> (__m512i, u16) {
    let lanes = _bzhi_u32(u32::MAX, values.len().min(16) as u32) as u16;
    // SAFETY: only the lanes in the mask are read, and they lie within the slice.
    (unsafe { _mm512_maskz_loadu_epi32(lanes, values.as_ptr().cast()) }, lanes)
}

/// The hashes are narrowed to the two bytes that matter, so that one shuffle looks up 32 calls.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn probe(filter: &Filter, calls: &[u32; PROBED]) -> u32 {
    for line in [READ_AHEAD, READ_AHEAD + 16] {
        _mm_prefetch::<_MM_HINT_T0>(calls.as_ptr().wrapping_add(line).cast());
    }
    let twice = |bytes| _mm256_set1_epi64x(i64::from_le_bytes(bytes));
    let (eights, _) = calls.as_chunks();
    let names = |at: usize| {
        let multiplier = _mm256_set1_epi32(Filter::MULTIPLIER as i32);
        let hashes = _mm256_mullo_epi32(from_8(eights[at]), multiplier);
        _mm256_shuffle_epi8(hashes, twice([3, 7, 11, 15, 2, 6, 10, 14]))
    };
    let early = _mm256_unpacklo_epi32(names(0), names(1));
    let late = _mm256_unpacklo_epi32(names(2), names(3));
    let lacks = |bank: [u8; 32], names| {
        let bank = from_bytes(bank);
        // A shuffle gives zero for a name whose highest bit is set.
        let low = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0x44>(bank), names);
        let flipped = _mm256_xor_si256(names, _mm256_set1_epi8(i8::MIN));
        let high = _mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0xee>(bank), flipped);
        let place = _mm256_and_si256(_mm256_srli_epi16::<4>(names), _mm256_set1_epi8(7));
        let bit = _mm256_shuffle_epi8(twice([1, 2, 4, 8, 16, 32, 64, 128]), place);
        _mm256_andnot_si256(_mm256_or_si256(low, high), bit)
    };
    let lacking = _mm256_or_si256(
        lacks(filter.banks[0], _mm256_unpacklo_epi64(early, late)),
        lacks(filter.banks[1], _mm256_unpackhi_epi64(early, late)),
    );
    let passed = _mm256_cmpeq_epi8(lacking, _mm256_setzero_si256());
    let in_order = _mm256_permutevar8x32_epi32(passed, from_8([0, 4, 1, 5, 2, 6, 3, 7]));
    _mm256_movemask_epi8(in_order) as u32
}

/// Which of `LANES` words take a carry, given those whose sum overflowed and those whose sum is all
/// ones. Adding the masks ripples the carries as adding the words would.
#[inline(always)]
fn ripple<const LANES: u32>(overflowed: u32, full: u32, carry: &mut u32) -> u32 {
    let rippled = 2 * overflowed + full + *carry;
    *carry = rippled >> LANES;
    rippled ^ full
}

#[target_feature(enable = "avx512f,avx512dq")]
pub(super) fn advance_strip_avx512<'a, const LINES: usize>(
    column: &mut [Line; LINES],
    calls: impl Iterator<Item = (&'a [Line; LINES], &'a Cell<u8>)>,
) {
    let ones = _mm512_set1_epi64(-1);
    let mut vectors = column.map(from_line);
    for (masks, carried) in calls {
        let mut carry = u32::from(carried.get());
        for at in 0..LINES {
            let (vector, mask) = (vectors[at], from_line(masks[at]));
            let sum = _mm512_add_epi64(vector, _mm512_and_si512(vector, mask));
            let overflowed = _mm512_cmplt_epu64_mask(sum, vector).into();
            let full = _mm512_cmpeq_epi64_mask(sum, ones).into();
            let carries = ripple::<8>(overflowed, full, &mut carry) as u8;
            let sum = _mm512_mask_sub_epi64(sum, carries, sum, ones);
            vectors[at] = _mm512_or_si512(sum, _mm512_andnot_si512(mask, vector));
        }
        carried.set(carry as u8);
    }
    *column = vectors.map(to_line);
}

#[target_feature(enable = "avx2")]
pub(super) fn advance_strip_avx2<'a, const LINES: usize>(
    column: &mut [Line; LINES],
    calls: impl Iterator<Item = (&'a [Line; LINES], &'a Cell<u8>)>,
) {
    let bit_a_lane: [__m256i; 16] =
        std::array::from_fn(|bits| from_words(std::array::from_fn(|at| (bits >> at & 1) as u64)));
    let signs = |vector| _mm256_movemask_pd(_mm256_castsi256_pd(vector)) as u32;
    let mut vectors = column.map(to_halves);
    for (masks, carried) in calls {
        let mut carry = u32::from(carried.get());
        for at in 0..2 * LINES {
            let vector = &mut vectors[at / 2][at % 2];
            let matched = _mm256_and_si256(*vector, to_halves(masks[at / 2])[at % 2]);
            let sum = _mm256_add_epi64(*vector, matched);
            let overflowed = signs(_mm256_or_si256(matched, _mm256_andnot_si256(sum, *vector)));
            let full = signs(_mm256_cmpeq_epi64(sum, _mm256_set1_epi64x(-1)));
            let carries = bit_a_lane[ripple::<4>(overflowed, full, &mut carry) as usize % 16];
            *vector =
                _mm256_or_si256(_mm256_add_epi64(sum, carries), _mm256_xor_si256(*vector, matched));
        }
        carried.set(carry as u8);
    }
    *column = vectors.map(from_halves);
}

/// Counts among the first [`NEAR`] positions.
#[inline]
#[target_feature(enable = "avx512f,bmi2,popcnt")]
pub(super) fn count_below_avx512(positions: &[u32], bound: u32) -> usize {
    let bound = _mm512_set1_epi32(bound as i32);
    let count =
        |(near, lanes)| _mm512_mask_cmplt_epu32_mask(lanes, near, bound).count_ones() as usize;
    if let Some(near) = positions.first_chunk::<NEAR>() {
        return near.as_chunks().0.iter().map(|&lanes| count((from_16(lanes), u16::MAX))).sum();
    }
    let (first, second) = positions.split_at(positions.len().min(16));
    count(load_up_to_16(first)) + count(load_up_to_16(second))
}

/// The same. A short list is read by masked loads, so that it costs no branch on its length.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn count_below_avx2(positions: &[u32], bound: u32) -> usize {
    // Comparisons are signed, so both sides are shifted.
    let bound = _mm256_set1_epi32(bound as i32 ^ i32::MIN);
    let shifted: [__m256i; NEAR / 8] = if let Some(near) = positions.first_chunk::<NEAR>() {
        let (eights, _) = near.as_chunks();
        std::array::from_fn(|at| _mm256_xor_si256(from_8(eights[at]), _mm256_set1_epi32(i32::MIN)))
    } else {
        let len = _mm256_set1_epi32(positions.len() as i32);
        std::array::from_fn(|at| {
            let numbers = from_8(std::array::from_fn(|lane| (8 * at + lane) as u32));
            let lanes = _mm256_cmpgt_epi32(len, numbers);
            let start = positions.as_ptr().wrapping_add(8 * at);
            // SAFETY: only the lanes in the mask are read, and they lie within the slice.
            let near = unsafe { _mm256_maskload_epi32(start.cast(), lanes) };
            _mm256_xor_si256(near, _mm256_xor_si256(lanes, _mm256_set1_epi32(i32::MAX)))
        })
    };
    let below = |at: usize| _mm256_cmpgt_epi32(bound, shifted[at]);
    let halves = [_mm256_packs_epi32(below(0), below(1)), _mm256_packs_epi32(below(2), below(3))];
    _mm256_movemask_epi8(_mm256_packs_epi16(halves[0], halves[1])).count_ones() as usize
}
