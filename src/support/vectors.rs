//! Two steps of sparse matrix products, which give the same results at every CPU level.

use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u8x64, u16x32};

/// The room that [`keep_nonzero`] needs past its values.
pub(crate) const SPARE_LANES: usize = 16;

/// Moves the nonzero ones among the first `length` values, a multiple of 16, to the front, and
/// returns their number. `indices` gets where each was. In both, at least four zeros follow.
#[inline(always)]
pub(crate) fn keep_nonzero<S: Simd>(
    simd: S,
    values: &mut [u32],
    indices: &mut [u32],
    length: usize,
) -> usize {
    let (lanes, mut count) = (S::u32s::LEN, 0);
    let mut places = S::u32s::from_fn(simd, |lane| lane as u32);
    for step in 0..length / lanes {
        let vector = S::u32s::from_slice(simd, &values[step * lanes..][..lanes]);
        let is_kept = vector.simd_ne(0);
        vector.compress(is_kept).store_slice(&mut values[count..][..lanes]);
        places.compress(is_kept).store_slice(&mut indices[count..][..lanes]);
        count += is_kept.to_bitmask().count_ones() as usize;
        places += lanes as u32;
    }
    values[count..][..4].fill(0);
    indices[count..][..4].fill(0);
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
