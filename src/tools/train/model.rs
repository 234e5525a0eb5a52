//! The network's weights in floating point, and their rounding to integers.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Range;
use std::slice::ChunksExactMut;

use fearless_simd::Simd;
use rand::RngExt;

use super::neurons::Neurons;
use crate::engine::eval::attack_inputs::ATTACK_INPUTS;
use crate::engine::eval::features::PAIR_OF_PLANES;
use crate::engine::eval::network::{HIDDEN_SCALE, LANES, OUTPUT_SCALE};
use crate::engine::eval::{FeatureSet, Network, NetworkError, WdlModel};

/// An attack input has a row for the view of the side to move, and then one for the other.
const ATTACK_ROWS: usize = 2 * ATTACK_INPUTS;
/// Weights stay within this, so that the rounded ones pass the network's overflow checks.
pub(super) const WEIGHT_LIMIT: f32 = 1.98;

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([f32; LANES]);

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
        Neurons::load(simd, &column[self.start()..][..LANES])
    }

    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S, column: &mut Column, amount: Neurons<S>) {
        (self.load(simd, column) + amount).store(&mut column[self.start()..][..LANES]);
    }

    #[inline(always)]
    fn start(self) -> usize {
        usize::from(self.0) % MOST_ROWS * LANES
    }
}

/// The weights of 32 neurons, and whatever follows them as far as any [`Row`] could reach, so that
/// the innermost loops need no bounds checks.
pub(super) type Column = [f32; MOST_ROWS * LANES];
/// No column has more rows than that of the attack inputs.
const MOST_ROWS: usize = ATTACK_ROWS.next_power_of_two();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub buckets: usize,
}

impl Shape {
    /// This shape, if a network may have it.
    pub fn checked(self) -> Result<Self, &'static str> {
        Network::weight_count(self.inputs, self.hidden, self.buckets)
            .map(|_| self)
            .ok_or("the hidden size must be a multiple of 32 up to 2048, and the buckets 1 to 16")
    }

    /// The rows that feed the hidden layer, and those that read it.
    fn layers(self) -> [Range<usize>; 2] {
        [0..self.inputs + 1, self.inputs + 1..self.rows()]
    }

    #[inline(always)]
    pub(super) fn columns(self) -> usize {
        self.hidden / LANES
    }

    /// Only chess has them. They feed the first column's neurons.
    #[inline(always)]
    pub(super) fn has_attack_inputs(self) -> bool {
        self.inputs == FeatureSet::CHESS.inputs()
    }

    #[inline(always)]
    fn column_start(self, index: usize) -> usize {
        1 + index * self.rows()
    }

    #[inline(always)]
    fn attack_start(self) -> usize {
        self.column_start(self.columns())
    }

    #[inline(always)]
    fn attack_blocks(self) -> Range<usize> {
        self.attack_start()..self.blocks()
    }

    #[inline(always)]
    fn blocks(self) -> usize {
        self.attack_start() + usize::from(self.has_attack_inputs()) * ATTACK_ROWS
    }

    #[inline(always)]
    fn rows(self) -> usize {
        self.inputs + 1 + 2 * self.buckets
    }
}

/// One number for each weight: the weights themselves, their gradient, or an average of that.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Model {
    pub shape: Shape,
    /// The output biases, and then columns: each has a block of every row of the integer network.
    /// Last comes the column of the attack inputs.
    blocks: Vec<Block>,
}

impl Model {
    pub fn zero(shape: Shape) -> Self {
        Self { shape, blocks: bytemuck::zeroed_vec(shape.blocks() + MOST_ROWS) }
    }

    pub fn random(shape: Shape, rng: &mut impl RngExt) -> Self {
        let (mut model, spread) = (Self::zero(shape), (shape.hidden as f32).powf(-0.5));
        for row in 0..shape.rows() {
            for weight in model.row_mut(row) {
                *weight = match row.cmp(&shape.inputs) {
                    Less => rng.random_range(-0.04..0.04),
                    // Every neuron starts inside the range where it has a gradient.
                    Equal => 0.25,
                    Greater => rng.random_range(-spread..spread),
                };
            }
        }
        model
    }

    /// Takes over a network that is no wider. Neurons beyond its own start with no say. The network
    /// for chess may start one for a variant, whose further inputs stay as they are.
    pub fn adopt(&mut self, network: &Network) {
        let (buckets, [_, outputs]) = (self.shape.buckets, self.shape.layers());
        let (features, old_inputs) = (&network.features, network.features.inputs());
        let old_rows: Vec<_> = network.weights().chunks(network.hidden()).collect();
        let old_bucket = |bucket: usize| bucket * network.buckets() / buckets;
        let is_alike = old_inputs == self.shape.inputs;
        let shared = if is_alike { old_inputs } else { features.kinds * PAIR_OF_PLANES };
        for (row, old) in old_rows[..shared].iter().enumerate() {
            self.adopt_row(row, old, HIDDEN_SCALE);
        }
        self.adopt_row(self.shape.inputs, old_rows[old_inputs], HIDDEN_SCALE);
        for (index, row) in outputs.enumerate() {
            self.row_mut(row).for_each(|weight| *weight = 0.0);
            let old = old_rows[old_inputs + 1 + 2 * old_bucket(index / 2) + index % 2];
            self.adopt_row(row, old, OUTPUT_SCALE);
        }
        for (block, integers) in
            self.shape.attack_blocks().zip(network.attack_weights().as_chunks::<LANES>().0)
        {
            self.blocks[block] = Block(integers.map(|it| f32::from(it) / HIDDEN_SCALE as f32));
        }
        for (bucket, bias) in self.output_biases_mut().iter_mut().enumerate() {
            *bias = network.output_biases()[old_bucket(bucket)] as f32
                / (HIDDEN_SCALE * OUTPUT_SCALE) as f32;
        }
    }

    fn adopt_row(&mut self, row: usize, integers: &[i16], scale: i32) {
        for (weight, &integer) in self.row_mut(row).zip(integers) {
            *weight = f32::from(integer) / scale as f32;
        }
    }

    pub fn quantise(&self, features: FeatureSet, wdl: WdlModel) -> Result<Network, NetworkError> {
        let round = |value: f32, scale: i32| (value * scale as f32).round() as i32;
        let mut weights = Vec::new();
        for (rows, scale) in self.shape.layers().into_iter().zip([HIDDEN_SCALE, OUTPUT_SCALE]) {
            let columns =
                || self.blocks[1..self.shape.attack_start()].chunks_exact(self.shape.rows());
            let values = rows.flat_map(|row| columns().flat_map(move |column| column[row].0));
            weights.extend(values.map(|value| round(value, scale) as i16));
        }
        let attack_values = self.shape.attack_blocks().flat_map(|block| self.blocks[block].0);
        weights.extend(attack_values.map(|value| round(value, HIDDEN_SCALE) as i16));
        let biases =
            self.output_biases().iter().map(|&bias| round(bias, HIDDEN_SCALE * OUTPUT_SCALE));
        Network::new(features, self.shape.hidden, &weights, biases.collect(), wdl)
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.blocks[..self.shape.blocks()])
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.blocks[..self.shape.blocks()])
    }

    #[inline(always)]
    pub fn output_biases(&self) -> &[f32] {
        &self.blocks[0].0[..self.shape.buckets]
    }

    #[inline(always)]
    pub fn output_biases_mut(&mut self) -> &mut [f32] {
        &mut self.blocks[0].0[..self.shape.buckets]
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> &Column {
        self.column_at(self.shape.column_start(index))
    }

    #[inline(always)]
    pub fn column_mut(&mut self, index: usize) -> &mut Column {
        self.column_at_mut(self.shape.column_start(index))
    }

    #[inline(always)]
    pub fn attack_column(&self) -> &Column {
        self.column_at(self.shape.attack_start())
    }

    #[inline(always)]
    pub fn attack_column_mut(&mut self) -> &mut Column {
        self.column_at_mut(self.shape.attack_start())
    }

    #[inline(always)]
    fn column_at(&self, block: usize) -> &Column {
        let values: &[f32] = bytemuck::cast_slice(&self.blocks[block..]);
        values.first_chunk().expect("the model is padded")
    }

    #[inline(always)]
    fn column_at_mut(&mut self, block: usize) -> &mut Column {
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut self.blocks[block..]);
        values.first_chunk_mut().expect("the model is padded")
    }

    fn columns_mut(&mut self) -> ChunksExactMut<'_, Block> {
        self.blocks[1..self.shape.attack_start()].chunks_exact_mut(self.shape.rows())
    }

    fn row_mut(&mut self, row: usize) -> impl Iterator<Item = &mut f32> {
        self.columns_mut().flat_map(move |column| &mut column[row].0)
    }
}
