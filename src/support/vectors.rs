//! Two steps of sparse matrix products, which give the same results at every CPU level.

use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u8x64, u16x8, u16x32, u32x8};

/// Follows the last index of a list.
const END: u16 = u16::MAX;

/// For each byte, where its zero bits are.
static PLACES: [[u16; 8]; 256] = {
    let (mut table, mut entry) = ([[0; 8]; 256], 0_usize);
    while entry < 256 * 8 {
        let (set, bit) = (entry / 8, entry % 8);
        if set >> bit & 1 == 0 {
            table[set][bit - (set % (1 << bit)).count_ones() as usize] = bit as u16;
        }
        entry += 1;
    }
    table
};

/// Lists where the nonzero values are, then [`END`], and returns their number. The values come in eights.
#[inline(always)]
pub(crate) fn list_nonzero<S: Simd>(simd: S, values: &[u32], indices: &mut [u16]) -> usize {
    let (mut count, mut first) = (0, u16x8::splat(simd, 0));
    for eight in values.as_chunks::<8>().0 {
        let zeros = u32x8::from_slice(simd, eight).simd_eq(0).to_bitmask() as u8;
        let places = u16x8::from_slice(simd, &PLACES[usize::from(zeros)]) + first;
        places.store_slice(&mut indices[count..][..8]);
        count += 8 - zeros.count_ones() as usize;
        first += 8;
    }
    indices[count] = END;
    count
}

/// Adds to each lane the dot product of its four bytes and four weights, which are within ±64.
#[inline(always)]
pub(crate) fn add_dot_products<S: Simd>(
    sums: i32x16<S>,
    bytes: u8x64<S>,
    weights: i8x64<S>,
) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(sums) = x86::add_dot_products(sums, bytes, weights) {
        return sums;
    }
    let (bytes, weights) = (bytes.bitcast::<u16x32<S>>(), weights.bitcast::<i16x32<S>>());
    let [even, odd]: [i16x32<S>; 2] = [(bytes & 0xff).bitcast(), (bytes >> 8).bitcast()];
    sums + even.pairwise_dot_product(weights << 8 >> 8) + odd.pairwise_dot_product(weights >> 8)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{i8x64, i32x8, i32x16, kernel, prelude::*, u8x64};

    #[inline(always)]
    pub fn add_dot_products<S: Simd>(
        sums: i32x16<S>,
        bytes: u8x64<S>,
        weights: i8x64<S>,
    ) -> Option<i32x16<S>> {
        let (simd, level) = (sums.simd, sums.simd.level());
        if let Some(avx512) = level.as_avx512() {
            return Some(whole(avx512, sums.into(), bytes.into(), weights.into()).simd_into(simd));
        }
        let (avx2, bytes, weights) = (level.as_avx2()?, bytes.split(), weights.split());
        let low: i32x8<S> = half(avx2, bytes.0.into(), weights.0.into()).simd_into(simd);
        let high: i32x8<S> = half(avx2, bytes.1.into(), weights.1.into()).simd_into(simd);
        Some(sums + low.combine(high))
    }

    kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, sums: __m512i, bytes: __m512i, weights: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, bytes, weights)
        }
    );

    kernel!(
        #[inline(always)]
        fn half(avx2: Avx2, bytes: __m256i, weights: __m256i) -> __m256i {
            _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, weights), _mm256_set1_epi16(1))
        }
    );
}
