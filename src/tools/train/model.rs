//! The network's weights in floating point.

use std::ops::Range;

use fearless_simd::Simd;
use rand::RngExt;

use super::neurons::Neurons;
use crate::engine::eval::attack_inputs::ATTACK_INPUTS;
use crate::engine::eval::features::PIECE_INPUTS;
use crate::engine::eval::network::HIDDEN_SCALE;
use crate::engine::eval::pawn_pairs::{PAIR_WIDTH, PAWN_PAIRS};
use crate::engine::eval::rows::LANES;
use crate::engine::eval::second_layer::{SECOND_NEURONS, pair_count};
use crate::engine::eval::{Extras, Shape};
use crate::support::memory;

/// An attack input has a row for the view of the side to move, and then one for the other.
const ATTACK_ROWS: usize = 2 * ATTACK_INPUTS;
/// Weights stay within this, so that the rounded ones pass the network's overflow checks.
pub(super) const WEIGHT_LIMIT: f32 = 1.98;
/// The same for those that must fit a byte.
pub(super) const BYTE_LIMIT: f32 = i8::MAX as f32 / HIDDEN_SCALE as f32;

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Neurons<S> {
        Neurons::load(simd, &self.0)
    }
}

/// A row's place in a [`Column`].
#[derive(Clone, Copy)]
pub(super) struct Row(u16);

impl Row {
    #[inline(always)]
    pub const fn new(row: usize) -> Self {
        Self(row as u16)
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, column: &Column) -> Neurons<S> {
        column[usize::from(self.0) % MOST_ROWS].load(simd)
    }

    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S, column: &mut Column, amount: Neurons<S>) {
        (self.load(simd, column) + amount).store(&mut column[usize::from(self.0) % MOST_ROWS].0);
    }
}

/// The weights of 32 neurons, and whatever follows them as far as any [`Row`] could reach, so that
/// the innermost loops need no bounds checks.
pub(super) type Column = [Block; MOST_ROWS];
/// No column has more rows than that of the attack inputs.
const MOST_ROWS: usize = ATTACK_ROWS.next_power_of_two();

/// One number for each neuron of the second layer.
pub(super) type Second = [f32; SECOND_NEURONS];

/// What an output bucket has besides its weights for the hidden neurons and their products.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Tail {
    pub biases: Second,
    /// The output weights of each neuron's clipped value, and of its clipped square.
    pub linear: Second,
    pub squared: Second,
    pub output_bias: f32,
    padding: [f32; SECOND_NEURONS - 1],
}

/// A stretch of a model's blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    /// A block of every row of the integer network.
    Column(usize),
    /// A block of each pawn pair's row.
    PawnPairs(usize),
    Attacks,
    /// For each bucket, pair of blocks, view and lane, the [`Second`] weights of that product.
    Products,
    Tails,
}

impl Table {
    /// Every table, in the order in which they lie.
    pub fn all(shape: Shape) -> impl Iterator<Item = Self> {
        (0..shape.width())
            .map(Self::Column)
            .chain((0..pair_width(shape)).map(Self::PawnPairs))
            .chain([Self::Attacks, Self::Products, Self::Tails])
    }

    #[inline(always)]
    pub fn blocks(self, shape: Shape) -> Range<usize> {
        let pairs = shape.width() * shape.rows();
        let attacks = pairs + pair_width(shape) * PAWN_PAIRS;
        let products = attacks + if shape.extras == Extras::None { 0 } else { ATTACK_ROWS };
        let tails = products + shape.buckets * pair_count(shape.width()) * LANES;
        match self {
            Self::Column(index) => index * shape.rows()..(index + 1) * shape.rows(),
            Self::PawnPairs(index) => pairs + index * PAWN_PAIRS..pairs + (index + 1) * PAWN_PAIRS,
            Self::Attacks => attacks..products,
            Self::Products => products..tails,
            Self::Tails => tails..tails + shape.buckets * size_of::<Tail>() / size_of::<Block>(),
        }
    }
}

/// How many columns the pawn pairs feed.
#[inline(always)]
pub(super) fn pair_width(shape: Shape) -> usize {
    if shape.extras == Extras::Standard { shape.width().min(PAIR_WIDTH) } else { 0 }
}

/// One number for each weight: the weights themselves, or their gradient.
pub(super) struct Model {
    pub shape: Shape,
    blocks: Vec<Block>,
}

impl Model {
    pub fn zero(shape: Shape) -> Self {
        let count = Table::Tails.blocks(shape).end + MOST_ROWS;
        Self { shape, blocks: memory::filled(count, Block::default()) }
    }

    /// Every king bucket starts alike, and so does every output bucket. The second layer has no say yet.
    pub fn random(shape: Shape, rng: &mut impl RngExt) -> Self {
        let (mut model, spread) = (Self::zero(shape), (shape.hidden as f32).powf(-0.5));
        let mut block = |most: f32| Block(std::array::from_fn(|_| rng.random_range(-most..most)));
        for index in 0..shape.width() {
            let (column, outputs) =
                (model.table_mut(Table::Column(index)), [block(spread), block(spread)]);
            for row in 0..shape.rows() {
                column[row] = match shape.extras {
                    // Every neuron starts inside the range where it has a gradient.
                    _ if row == shape.inputs => Block([0.25; LANES]),
                    _ if row > shape.inputs => outputs[(row - shape.inputs) % 2],
                    Extras::Standard if row >= PIECE_INPUTS => column[row % PIECE_INPUTS],
                    _ => block(0.04),
                };
            }
        }
        let products = model.table_mut(Table::Products);
        let first: Vec<_> =
            (0..products.len() / shape.buckets).map(|_| block(2.0 * spread)).collect();
        products.copy_from_slice(&first.repeat(shape.buckets));
        (0..shape.buckets).for_each(|bucket| model.tail_mut(bucket).biases.fill(0.25));
        model
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        let end = self.blocks.len() - MOST_ROWS;
        &mut self.blocks[..end]
    }

    #[inline(always)]
    pub fn table(&self, table: Table) -> &[Block] {
        &self.blocks[table.blocks(self.shape)]
    }

    #[inline(always)]
    pub fn table_mut(&mut self, table: Table) -> &mut [Block] {
        &mut self.blocks[table.blocks(self.shape)]
    }

    #[inline(always)]
    pub fn column(&self, table: Table) -> &Column {
        self.blocks[table.blocks(self.shape).start..].first_chunk().expect("the model is padded")
    }

    #[inline(always)]
    pub fn column_mut(&mut self, table: Table) -> &mut Column {
        let start = table.blocks(self.shape).start;
        self.blocks[start..].first_chunk_mut().expect("the model is padded")
    }

    #[inline(always)]
    pub fn products(&self, bucket: usize) -> &[Second] {
        let length = pair_count(self.shape.width()) * LANES;
        bytemuck::cast_slice(&self.table(Table::Products)[bucket * length..][..length])
    }

    #[inline(always)]
    pub fn products_mut(&mut self, bucket: usize) -> &mut [Second] {
        let length = pair_count(self.shape.width()) * LANES;
        bytemuck::cast_slice_mut(&mut self.table_mut(Table::Products)[bucket * length..][..length])
    }

    #[inline(always)]
    pub fn tail(&self, bucket: usize) -> &Tail {
        &bytemuck::cast_slice(self.table(Table::Tails))[bucket]
    }

    #[inline(always)]
    pub fn tail_mut(&mut self, bucket: usize) -> &mut Tail {
        &mut bytemuck::cast_slice_mut(self.table_mut(Table::Tails))[bucket]
    }
}
