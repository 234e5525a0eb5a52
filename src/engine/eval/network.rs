//! The quantised NNUE: a hidden layer that both sides share, and an output that reads it both
//! directly and through a small second layer.

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::attack_inputs::{self, ATTACK_INPUTS, Inputs};
use super::features::{Extras, FeatureSet, bucket};
use super::pawn_pairs::PairRows;
use super::rows::{Block, Lanes, Rows};
use super::second_layer::{Products, SecondLayer, multiply};
use super::shape::{ATTACK_BLOCKS, Shape};
use super::wdl::WdlModel;
use super::weights::Weights;
use crate::rules::board::{Board, Color};

/// The hidden layer's values and weights are whole multiples of one over this.
pub(crate) const HIDDEN_SCALE: i32 = 255;
/// The same for the output weights.
pub(crate) const OUTPUT_SCALE: i32 = 64;
/// The score of an output of 1.
pub(crate) const SCORE_SCALE: i32 = 400;

/// For each attack input, its weights in the first block of the side to move and of the other.
type AttackRows<W> = [[W; 2]; ATTACK_INPUTS];

struct AttackSums<'a, S: Simd, W> {
    rows: &'a AttackRows<W>,
    sums: [i16x32<S>; 2],
}

impl<S: Simd, W: Lanes> Inputs for AttackSums<'_, S, W> {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        let ([ours, theirs], simd) = (&self.rows[input], self.sums[0].simd);
        self.sums = [self.sums[0] + ours.load(simd), self.sums[1] + theirs.load(simd)];
    }
}

/// A network whose output cannot overflow. Extreme weights could make a hidden sum of more than 35
/// inputs wrap, which gives a wrong score and no other harm.
#[derive(Debug, PartialEq)]
pub(crate) struct Network {
    pub features: FeatureSet,
    pub shape: Shape,
    pub weights: Weights,
    pub(super) head: Head,
    pub wdl: WdlModel,
    /// How many positions it has learned from, if that is known.
    pub experience: Option<u64>,
}

/// What each output bucket has besides its rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Head {
    pub biases: Vec<i32>,
    /// Networks before format version 4 have none.
    pub second_layers: Vec<SecondLayer>,
}

impl Network {
    #[cfg(feature = "cli")]
    pub fn head(&self) -> &Head {
        &self.head
    }

    pub(super) fn biases(&self) -> &[Block] {
        &self.weights.dense[..self.shape.width()]
    }

    #[inline(always)]
    pub(super) fn rows<S: Simd, W: Lanes>(&self, simd: S, width: usize) -> Rows<'_, S, W> {
        Rows { simd, blocks: bytemuck::cast_slice(&self.weights.sparse), width }
    }

    #[inline(always)]
    pub(super) fn pair_rows<W: Lanes>(&self) -> Option<&PairRows<W>> {
        let blocks = bytemuck::cast_slice(&self.weights.sparse);
        let end = blocks.len().checked_sub(ATTACK_BLOCKS)?;
        blocks[..end].as_rchunks().1.last_chunk().filter(|_| self.shape.extras == Extras::Standard)
    }

    /// What the attack inputs add to the first block of the side to move, and of the other.
    #[inline(always)]
    pub(super) fn attack_sums<S: Simd, W: Lanes>(
        Rows { simd, blocks, .. }: Rows<S, W>,
        extras: Extras,
        board: &Board,
        us: Color,
    ) -> [i16x32<S>; 2] {
        let sums = [i16x32::splat(simd, 0); 2];
        let rows = blocks.as_rchunks().1.last_chunk().filter(|_| extras != Extras::None);
        let Some(rows) = rows else { return sums };
        let mut inputs = AttackSums { rows, sums };
        attack_inputs::find(board, us, extras == Extras::AllAttacks, &mut inputs);
        inputs.sums
    }

    /// The score, given the accumulators of the side to move and of the other. The caller repeats
    /// the width and the extras, so that they can be constants.
    #[inline(always)]
    pub(super) fn output<S: Simd>(
        &self,
        (width, extras): (usize, Extras),
        sums: [&[Block]; 2],
        attack_sums: [i16x32<S>; 2],
        board: &Board,
        products: &mut Products,
    ) -> i32 {
        let simd = attack_sums[0].simd;
        let bucket = bucket(board.occupied().count(), self.shape.buckets);
        let (rows, first_row) = (Rows { simd, blocks: &self.weights.dense, width }, 1 + 2 * bucket);
        let ours = (&sums[0][..width], rows.get(first_row));
        let theirs = (&sums[1][..width], rows.get(first_row + 1));
        let (mut total, none) = (i32x16::splat(simd, 0), [i16x32::splat(simd, 0); 2]);
        let mut activate_both = std::convert::identity(
            #[inline(always)]
            |block: usize, added: [i16x32<S>; 2]| {
                let own = activate(ours.0[block].load(simd) + added[0], &ours.1[block]);
                let other = activate(theirs.0[block].load(simd) + added[1], &theirs.1[block]);
                total += own.1 + other.1;
                [own.0, other.0]
            },
        );
        let first = activate_both(0, attack_sums);
        let second_output =
            match self.head.second_layers.get(bucket).filter(|_| extras != Extras::AllAttacks) {
                Some(layer) => {
                    // The pairs are those of `second_layer::blocks_of`.
                    let pairs = products.pairs(width);
                    pairs[0] = multiply(first, first);
                    for (pair, bytes) in (1..).zip(&mut pairs[1..width.div_ceil(2)]) {
                        let one = activate_both(2 * pair - 1, none);
                        *bytes = multiply(one, activate_both(2 * pair, none));
                    }
                    if width.is_multiple_of(2) {
                        let last = activate_both(width - 1, none);
                        pairs[width / 2] = multiply(last, last);
                    }
                    layer.output(simd, width, products, (HIDDEN_SCALE * OUTPUT_SCALE) as f32)
                }
                None => {
                    for block in 1..width {
                        activate_both(block, none);
                    }
                    0
                }
            };
        let output = i64::from(total.reduce_sum() / HIDDEN_SCALE)
            + i64::from(self.head.biases[bucket])
            + i64::from(second_output);
        (output * i64::from(SCORE_SCALE) / i64::from(HIDDEN_SCALE * OUTPUT_SCALE)) as i32
    }
}

/// The clipped sums, and their weighted squares (SCReLU).
#[inline(always)]
fn activate<S: Simd>(sums: i16x32<S>, weights: &Block) -> (i16x32<S>, i32x16<S>) {
    let clipped = sums.max(0).min(HIDDEN_SCALE as i16);
    // The square does not fit a signed 16 bits, but the sum times its weight does.
    (clipped, (clipped * weights.load(sums.simd)).pairwise_dot_product(clipped))
}
