//! The quantised NNUE: the inputs of a feature set, one hidden layer that both sides share, and one output.

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::attack_inputs::{self, ATTACK_INPUTS, Inputs};
use super::features::{FeatureSet, bucket};
use super::wdl::WdlModel;
use crate::rules::board::{Board, Color};

/// The hidden layer's values and weights are whole multiples of one over this.
pub(crate) const HIDDEN_SCALE: i32 = 255;
/// The same for the output weights.
pub(crate) const OUTPUT_SCALE: i32 = 64;
/// The score of an output of 1.
pub(crate) const SCORE_SCALE: i32 = 400;
/// The hidden layer's size is a multiple of this.
pub(crate) const LANES: usize = 32;

/// One cache line of neurons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [i16; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }
}

/// For each attack input, its weights in the first block of the side to move and of the other.
pub(super) type AttackRows = [[Block; 2]; ATTACK_INPUTS];
pub(crate) const ATTACK_WEIGHTS: usize = size_of::<AttackRows>() / size_of::<i16>();

struct AttackSums<'a, S: Simd> {
    rows: &'a AttackRows,
    sums: [i16x32<S>; 2],
}

impl<S: Simd> Inputs for AttackSums<'_, S> {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        let ([ours, theirs], simd) = (&self.rows[input], self.sums[0].simd);
        self.sums = [self.sums[0] + ours.load(simd), self.sums[1] + theirs.load(simd)];
    }
}

/// A network whose sums cannot overflow through up to 32 pieces. More of those, or extreme weights
/// of attack inputs, could make them wrap, which gives a wrong score and no other harm.
#[derive(Debug, PartialEq)]
pub(crate) struct Network {
    pub features: FeatureSet,
    /// Blocks in the hidden layer.
    pub(super) width: usize,
    /// Rows of `width` blocks: one for each input, the biases, and then for each bucket the output
    /// weights of the side to move and of the other.
    pub(super) rows: Vec<Block>,
    pub(super) attack_rows: Option<Box<AttackRows>>,
    pub(super) output_biases: Vec<i32>,
    pub wdl: WdlModel,
}

impl Network {
    pub fn hidden(&self) -> usize {
        self.width * LANES
    }

    pub fn buckets(&self) -> usize {
        self.output_biases.len()
    }

    /// Every weight but the output biases, in the order of `rows`.
    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(&self.rows)
    }

    /// The weights of the attack inputs, if it has those, in the order of [`AttackRows`].
    pub fn attack_weights(&self) -> &[i16] {
        self.attack_rows.as_deref().map_or(&[], |rows| bytemuck::cast_slice(rows))
    }

    pub fn output_biases(&self) -> &[i32] {
        &self.output_biases
    }

    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[Block] {
        &self.rows[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.features.inputs())
    }

    #[inline(always)]
    fn attack_sums<S: Simd>(&self, simd: S, board: &Board, us: Color) -> [i16x32<S>; 2] {
        let sums = [i16x32::splat(simd, 0); 2];
        let Some(rows) = &self.attack_rows else { return sums };
        let mut inputs = AttackSums { rows, sums };
        attack_inputs::find(board, us, &mut inputs);
        inputs.sums
    }

    /// The score, given the accumulators of the side to move and of the other.
    #[inline(always)]
    pub(super) fn output<S: Simd>(
        &self,
        simd: S,
        sums: [&[Block]; 2],
        board: &Board,
        us: Color,
    ) -> i32 {
        let attack_sums = self.attack_sums(simd, board, us);
        let bucket = bucket(board.occupied().count(), self.buckets());
        let first_row = self.features.inputs() + 1 + 2 * bucket;
        let (floor, ceiling) = (i16x32::splat(simd, 0), i16x32::splat(simd, HIDDEN_SCALE as i16));
        let mut total = i32x16::splat(simd, 0);
        for (side, sums) in sums.into_iter().enumerate() {
            let (weights, mut added) =
                (&self.row(first_row + side)[..sums.len()], attack_sums[side]);
            for (sum, weights) in sums.iter().zip(weights) {
                // SCReLU: the activation is the clipped sum squared. The square does not fit 16 bits, but
                // the sum times its weight does.
                let clipped = (sum.load(simd) + added).max(floor).min(ceiling);
                total += (clipped * weights.load(simd)).pairwise_dot_product(clipped);
                added = floor;
            }
        }
        let output =
            i64::from(total.reduce_sum() / HIDDEN_SCALE) + i64::from(self.output_biases[bucket]);
        (output * i64::from(SCORE_SCALE) / i64::from(HIDDEN_SCALE * OUTPUT_SCALE)) as i32
    }
}
