//! The NEON loop. The compiler vectorizes the others for NEON by itself.

use std::arch::aarch64::*;

use crate::filter::{Filter, PROBED};

pub(super) fn has_neon() -> bool {
    cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon")
}

#[inline]
#[target_feature(enable = "neon")]
pub(super) fn probe(filter: &Filter, calls: &[u32; PROBED]) -> u32 {
    // SAFETY: each bank has the 32 bytes that are read.
    let banks = filter.banks.each_ref().map(|bank| unsafe { vld1q_u8_x2(bank.as_ptr()) });
    // In each half, 1, 2, 4 and so on.
    let places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
    let sixteen = |calls: &[u32; 16]| {
        // SAFETY: the array has the 16 numbers that are read.
        let uint32x4x4_t(a, b, c, d) = unsafe { vld1q_u32_x4(calls.as_ptr()) };
        let hash = |calls| vreinterpretq_u16_u32(vmulq_n_u32(calls, Filter::MULTIPLIER));
        let tops = |early, late| vreinterpretq_u8_u16(vuzp2q_u16(hash(early), hash(late)));
        let (early, late) = (tops(a, b), tops(c, d));
        let has = |bank, names| {
            let byte = vsliq_n_u8::<4>(names, vshrq_n_u8::<7>(names));
            vtstq_u8(vqtbl2q_u8(bank, byte), vqtbl1q_u8(places, vshrq_n_u8::<4>(names)))
        };
        let first = has(banks[0], vuzp2q_u8(early, late));
        vandq_u8(vandq_u8(first, has(banks[1], vuzp1q_u8(early, late))), places)
    };
    let (halves, _) = calls.as_chunks();
    let pairs = vpaddq_u8(sixteen(&halves[0]), sixteen(&halves[1]));
    let fours = vpaddq_u8(pairs, pairs);
    vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn neon_is_the_kernel_that_is_picked() {
        assert_eq!(crate::Kernel::best().to_string(), "neon");
    }
}
