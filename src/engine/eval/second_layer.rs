//! The second layer: 16 neurons that see products of two hidden ones. Most products are zero and
//! are skipped, and the rest are multiplied as bytes, four at a time.

use fearless_simd::{f32x16, i8x64, i16x32, i32x16, prelude::*, u16x32, u32x16};

use super::rows::LANES;
use crate::support::vectors;

pub(crate) const SECOND_NEURONS: usize = 16;
/// A product of two hidden values is divided by this, to fit a byte.
pub(crate) const PRODUCT_DIVISOR: u16 = 256;
/// With larger weights, the sum of two terms would not fit the 16 bits that AVX2 has for it.
pub(crate) const SECOND_WEIGHT_LIMIT: i8 = 64;
/// Products are listed and multiplied in groups of this many.
pub(crate) const GROUP: usize = 4;
/// The groups of one pair of blocks, in both views.
const GROUPS_IN_PAIR: usize = 2 * LANES / GROUP;
/// Independent sums, so that no multiplication waits for the last.
const CHAINS: usize = 4;
/// No scale, bias or output weight is larger, so that every CPU rounds the output alike.
const LARGEST_NUMBER: f32 = 100.0;

/// How many pairs of blocks a hidden layer of this width has.
#[inline(always)]
pub(crate) const fn pair_count(width: usize) -> usize {
    width / 2 + 1
}

/// The two blocks whose neurons are multiplied. The first block has the attack inputs, which no
/// partner may silence, so it pairs with itself; and so does a last one that is left over.
#[cfg(feature = "cli")]
#[inline(always)]
pub(crate) fn blocks_of(pair: usize, width: usize) -> [usize; 2] {
    [(2 * pair).saturating_sub(1), (2 * pair).min(width - 1)]
}

/// Each neuron's weights for one group of products.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct GroupWeights(pub [[i8; GROUP]; SECOND_NEURONS]);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SecondLayer {
    pub weights: Vec<GroupWeights>,
    /// For each neuron: what its sum is multiplied by, its bias, and the output weights of its
    /// clipped value and of its clipped square.
    pub numbers: [[f32; SECOND_NEURONS]; 4],
}

impl SecondLayer {
    pub const fn groups(width: usize) -> usize {
        pair_count(width) * GROUPS_IN_PAIR
    }

    pub(super) fn is_sound(&self, width: usize) -> bool {
        let weights: &[i8] = bytemuck::cast_slice(&self.weights);
        self.weights.len() == Self::groups(width)
            && weights.iter().all(|weight| weight.unsigned_abs() <= SECOND_WEIGHT_LIMIT as u8)
            && self.numbers.as_flattened().iter().all(|number| number.abs() <= LARGEST_NUMBER)
    }

    /// The layer's share of the output, times `scale`.
    #[inline(always)]
    pub(super) fn output<S: Simd>(
        &self,
        simd: S,
        width: usize,
        products: &mut Products,
        scale: f32,
    ) -> i32 {
        let length = Self::groups(width);
        let (groups, weights) = (&products.groups[..length], &self.weights[..length]);
        let indices = &mut products.indices[..length + CHAINS];
        vectors::list_nonzero(simd, groups, indices);
        let mut sums = [i32x16::splat(simd, 0); CHAINS];
        'list: for indices in indices.as_chunks::<CHAINS>().0 {
            for (sum, &index) in sums.iter_mut().zip(indices) {
                // The bounds check also finds the end of the list.
                let Some(&group) = groups.get(usize::from(index)) else { break 'list };
                let weights = i8x64::from_slice(simd, weights[usize::from(index)].0.as_flattened());
                *sum =
                    vectors::add_dot_products(*sum, u32x16::splat(simd, group).bitcast(), weights);
            }
        }
        let sum: f32x16<S> = (sums[0] + sums[1] + (sums[2] + sums[3])).to_float();
        let [scales, biases, linear, squared] = &self.numbers;
        let value = sum * f32x16::from_slice(simd, scales) + f32x16::from_slice(simd, biases);
        let output = value.max(0.0).min(1.0) * f32x16::from_slice(simd, linear)
            + (value * value).min(1.0) * f32x16::from_slice(simd, squared);
        // Unlike floats, integers add up alike in any order.
        (output * scale).to_int::<i32x16<S>>().reduce_sum()
    }
}

/// Room for the second layer's inputs.
pub(super) struct Products {
    groups: Vec<u32>,
    indices: Vec<u16>,
}

impl Products {
    pub fn new(width: usize) -> Self {
        let length = SecondLayer::groups(width);
        Self { groups: vec![0; length], indices: vec![0; length + CHAINS] }
    }

    #[inline(always)]
    pub fn pairs(&mut self, width: usize) -> &mut [[u32; GROUPS_IN_PAIR]] {
        &mut self.groups.as_chunks_mut().0[..pair_count(width)]
    }
}

/// The products of two blocks in both views. The views' bytes alternate, which needs no shuffle.
#[inline(always)]
pub(super) fn multiply<S: Simd>(
    left: [i16x32<S>; 2],
    right: [i16x32<S>; 2],
) -> [u32; GROUPS_IN_PAIR] {
    let ours = ((left[0] * right[0]).bitcast::<u16x32<S>>() + PRODUCT_DIVISOR / 2) >> 8;
    let theirs = ((left[1] * right[1]).bitcast::<u16x32<S>>() + PRODUCT_DIVISOR / 2) & 0xff00;
    (ours | theirs).bitcast::<u32x16<S>>().to_array()
}
