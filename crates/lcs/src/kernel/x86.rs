//! The AVX2 and AVX-512 loops. None gathers: tables are probed in registers or read a line at a time.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::NEAR;
use crate::filter::{Filter, Offsets};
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
pub(super) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[target_feature(enable = "avx512f,avx512dq,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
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
    to_8: __m256i => [u32; 8];
    from_16: [u32; 16] => __m512i;
    to_16: __m512i => [u32; 16];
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

/// How many calls ahead of the sift memory is requested.
const READ_AHEAD: usize = 512;

/// The first 16 values, or all of them and zeros, with the mask of the lanes that were filled.
#[inline]
#[target_feature(enable = "avx512f,bmi2")]
fn load_up_to_16(values: &[u32]) -> (__m512i, u16) {
    let lanes = _bzhi_u32(u32::MAX, values.len().min(16) as u32) as u16;
    // SAFETY: only the lanes in the mask are read, and they lie within the slice.
    (unsafe { _mm512_maskz_loadu_epi32(lanes, values.as_ptr().cast()) }, lanes)
}

#[target_feature(enable = "avx512f,bmi2,popcnt")]
pub(super) fn sift_avx512(filter: &Filter, block: &[u32], offsets: &mut Offsets) -> usize {
    let banks = filter.banks.map(from_16);
    let mut lane_offsets = from_16(std::array::from_fn(|lane| lane as u32));
    let mut count = 0;
    let mut sift = |calls, lanes| {
        let hash = _mm512_mullo_epi32(calls, _mm512_set1_epi32(Filter::MULTIPLIER as i32));
        let field = |shift: u32| _mm512_srlv_epi32(hash, _mm512_set1_epi32(shift as i32));
        let probe = |bank: usize| {
            let (word, bit) = Filter::FIELDS[bank];
            _mm512_rolv_epi32(_mm512_permutexvar_epi32(field(word), banks[bank]), field(bit))
        };
        let both = _mm512_and_si512(probe(0), probe(1));
        let passed = _mm512_mask_cmplt_epi32_mask(lanes, both, _mm512_setzero_si512());
        // Compressing straight to memory is very slow on AMD processors.
        let packed = _mm512_mask_compress_epi32(lane_offsets, passed, lane_offsets);
        offsets[count..count + 16].copy_from_slice(&to_16(packed));
        count += passed.count_ones() as usize;
        lane_offsets = _mm512_add_epi32(lane_offsets, _mm512_set1_epi32(16));
    };
    let (vectors, tail) = block.as_chunks();
    for calls in vectors {
        _mm_prefetch::<_MM_HINT_T0>(calls.as_ptr().wrapping_add(READ_AHEAD).cast());
        sift(from_16(*calls), u16::MAX);
    }
    if !tail.is_empty() {
        let (calls, lanes) = load_up_to_16(tail);
        sift(calls, lanes);
    }
    count
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn sift_avx2(filter: &Filter, block: &[u32], offsets: &mut Offsets) -> usize {
    /// The numbers of each mask's set bits, a byte each.
    static SET_LANES: [u64; 256] = {
        let (mut lanes, mut mask) = ([0; 256], 1usize);
        while mask < 256 {
            lanes[mask] = lanes[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
            mask += 1;
        }
        lanes
    };
    // A register holds half a bank, so the halves are laid over each other.
    let banks = filter.banks.map(|bank| from_8(std::array::from_fn(|at| bank[at] | bank[at + 8])));
    let (vectors, tail) = block.as_chunks();
    let (mut count, mut first) = (0, _mm256_setzero_si256());
    for calls in vectors {
        _mm_prefetch::<_MM_HINT_T0>(calls.as_ptr().wrapping_add(READ_AHEAD).cast());
        let hash = _mm256_mullo_epi32(from_8(*calls), _mm256_set1_epi32(Filter::MULTIPLIER as i32));
        let field = |shift: u32| _mm256_srlv_epi32(hash, _mm256_set1_epi32(shift as i32));
        let probe = |bank: usize| {
            let (word, bit) = Filter::FIELDS[bank];
            let bit = _mm256_and_si256(field(bit), _mm256_set1_epi32(31));
            _mm256_sllv_epi32(_mm256_permutevar8x32_epi32(banks[bank], field(word)), bit)
        };
        let passed = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(probe(0), probe(1))));
        let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_LANES[passed as usize] as i64));
        offsets[count..count + 8].copy_from_slice(&to_8(_mm256_add_epi32(lanes, first)));
        count += passed.count_ones() as usize;
        first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
    }
    for offset in block.len() - tail.len()..block.len() {
        offsets[count] = offset as u32;
        count += 1;
    }
    count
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
    calls: impl Iterator<Item = (&'a [Line; LINES], &'a mut u8)>,
) {
    let ones = _mm512_set1_epi64(-1);
    let mut vectors = column.map(from_line);
    for (masks, carried) in calls {
        let mut carry = u32::from(*carried);
        for at in 0..LINES {
            let (vector, mask) = (vectors[at], from_line(masks[at]));
            let sum = _mm512_add_epi64(vector, _mm512_and_si512(vector, mask));
            let overflowed = _mm512_cmplt_epu64_mask(sum, vector).into();
            let full = _mm512_cmpeq_epi64_mask(sum, ones).into();
            let carries = ripple::<8>(overflowed, full, &mut carry) as u8;
            let sum = _mm512_mask_sub_epi64(sum, carries, sum, ones);
            vectors[at] = _mm512_or_si512(sum, _mm512_andnot_si512(mask, vector));
        }
        *carried = carry as u8;
    }
    *column = vectors.map(to_line);
}

#[target_feature(enable = "avx2")]
pub(super) fn advance_strip_avx2<'a, const LINES: usize>(
    column: &mut [Line; LINES],
    calls: impl Iterator<Item = (&'a [Line; LINES], &'a mut u8)>,
) {
    let bit_a_lane: [__m256i; 16] =
        std::array::from_fn(|bits| from_words(std::array::from_fn(|at| (bits >> at & 1) as u64)));
    let signs = |vector| _mm256_movemask_pd(_mm256_castsi256_pd(vector)) as u32;
    let mut vectors = column.map(to_halves);
    for (masks, carried) in calls {
        let mut carry = u32::from(*carried);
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
        *carried = carry as u8;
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
