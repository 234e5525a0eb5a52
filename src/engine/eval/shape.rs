//! How many inputs, neurons and weights a network has.

use std::ops::Range;

use super::attack_inputs::ATTACK_INPUTS;
use super::features::{Extras, FeatureSet};
use super::pawn_pairs::{PAIR_WIDTH, PAWN_PAIRS};
use super::rows::LANES;

pub(super) const ATTACK_BLOCKS: usize = 2 * ATTACK_INPUTS;
const PAIR_BLOCKS: usize = PAWN_PAIRS * PAIR_WIDTH;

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

    /// Where the biases and the output weights lie among those. The rest are the inputs'.
    pub fn dense_weights(self) -> Range<usize> {
        self.inputs * self.hidden..self.rows() * self.hidden
    }

    /// Whether the inputs' weights are bytes.
    pub fn has_bytes(self) -> bool {
        self.extras == Extras::Standard
    }

    /// The bytes that one of the inputs' weights takes.
    pub fn sparse_size(self) -> usize {
        if self.has_bytes() { 1 } else { 2 }
    }

    /// The bytes that all the weights take.
    pub fn weight_bytes(self) -> usize {
        let dense = self.dense_weights().len();
        2 * dense + self.sparse_size() * (self.weight_count() - dense)
    }
}
