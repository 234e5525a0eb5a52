//! The quantised NNUE: a hidden layer that both sides share, and an output that reads it both
//! directly and through a small second layer.

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::attack_inputs::{self, ATTACK_INPUTS, Inputs};
use super::features::{Extras, FeatureSet, bucket};
use super::pawn_pairs::PairRows;
use super::rows::{Block, LANES, Rows};
use super::second_layer::{Products, SecondLayer, multiply};
use super::wdl::WdlModel;
use crate::rules::board::{Board, Color};

/// The hidden layer's values and weights are whole multiples of one over this.
pub(crate) const HIDDEN_SCALE: i32 = 255;
/// The same for the output weights.
pub(crate) const OUTPUT_SCALE: i32 = 64;
/// The score of an output of 1.
pub(crate) const SCORE_SCALE: i32 = 400;

/// For each attack input, its weights in the first block of the side to move and of the other.
pub(super) type AttackRows = [[Block; 2]; ATTACK_INPUTS];
const ATTACK_BLOCKS: usize = size_of::<AttackRows>() / size_of::<Block>();
const PAIR_BLOCKS: usize = size_of::<PairRows>() / size_of::<Block>();

const MAX_HIDDEN: usize = 2048;
const MAX_BUCKETS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub inputs: usize,
    pub extras: Extras,
    pub hidden: usize,
    /// Output layers, which are chosen by the number of pieces.
    pub buckets: usize,
}

impl Shape {
    /// The shape, if a network may have it.
    pub fn new(
        features: &FeatureSet,
        extras: Extras,
        hidden: usize,
        buckets: usize,
    ) -> Result<Self, &'static str> {
        let is_allowed = (LANES..=MAX_HIDDEN).contains(&hidden)
            && hidden.is_multiple_of(LANES)
            && (1..=MAX_BUCKETS).contains(&buckets);
        is_allowed
            .then(|| Self { inputs: features.inputs(extras), extras, hidden, buckets })
            .ok_or("the hidden size must be a multiple of 32 up to 2048, and the buckets 1 to 16")
    }

    /// Blocks in the hidden layer.
    #[inline(always)]
    pub fn width(self) -> usize {
        self.hidden / LANES
    }

    /// One for each input, the biases, and then for each bucket the output weights of the side to
    /// move and of the other.
    #[inline(always)]
    pub fn rows(self) -> usize {
        self.inputs + 1 + 2 * self.buckets
    }

    /// The weights of the rows, then those of any pawn pairs, and last those of any attack inputs.
    pub fn weight_count(self) -> usize {
        let extra_blocks = match self.extras {
            Extras::None => 0,
            Extras::AllAttacks => ATTACK_BLOCKS,
            Extras::Standard => PAIR_BLOCKS + ATTACK_BLOCKS,
        };
        self.rows() * self.hidden + extra_blocks * LANES
    }
}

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

/// A network whose output cannot overflow. Extreme weights could make a hidden sum of more than 35
/// inputs wrap, which gives a wrong score and no other harm.
#[derive(Debug, PartialEq)]
pub(crate) struct Network {
    pub features: FeatureSet,
    pub shape: Shape,
    pub(super) blocks: Vec<Block>,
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
    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(&self.blocks)
    }

    #[cfg(feature = "cli")]
    pub fn head(&self) -> &Head {
        &self.head
    }

    pub(super) fn biases(&self) -> &[Block] {
        &self.blocks[self.shape.inputs * self.shape.width()..][..self.shape.width()]
    }

    #[inline(always)]
    pub(super) fn pair_rows(&self) -> Option<&PairRows> {
        let end = self.blocks.len().checked_sub(ATTACK_BLOCKS)?;
        self.blocks[..end]
            .as_rchunks()
            .1
            .last_chunk()
            .filter(|_| self.shape.extras == Extras::Standard)
    }

    #[inline(always)]
    fn attack_sums<S: Simd>(
        &self,
        simd: S,
        extras: Extras,
        board: &Board,
        us: Color,
    ) -> [i16x32<S>; 2] {
        let sums = [i16x32::splat(simd, 0); 2];
        let rows = self.blocks.as_rchunks().1.last_chunk().filter(|_| extras != Extras::None);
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
        (rows, extras): (Rows<S>, Extras),
        sums: [&[Block]; 2],
        (board, us): (&Board, Color),
        products: &mut Products,
    ) -> i32 {
        let (simd, width) = (rows.simd, rows.width);
        let attack_sums = self.attack_sums(simd, extras, board, us);
        let bucket = bucket(board.occupied().count(), self.shape.buckets);
        let first_row = self.shape.inputs + 1 + 2 * bucket;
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
