//! The network in floating point: its output, its gradient, and its rounding to integers.

use fearless_simd::{f32x16, prelude::*};
use rand::RngExt;

use super::sample::{Sample, sigmoid};
use crate::eval::features::{INPUTS, bucket};
use crate::eval::network::{HIDDEN_SCALE, OUTPUT_SCALE};
use crate::eval::{Network, NetworkError, WdlModel};

const LANES: usize = 16;
/// Weights stay within this, so that the rounded ones pass the network's overflow checks.
pub(super) const WEIGHT_LIMIT: f32 = 1.98;

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block([f32; LANES]);

impl Block {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0)
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, amount: f32x16<S>) {
        (self.load(simd) + amount).store_slice(&mut self.0);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub hidden: usize,
    pub buckets: usize,
}

impl Shape {
    /// This shape, if a network may have it.
    pub fn checked(self) -> Result<Self, &'static str> {
        Network::weight_count(self.hidden, self.buckets)
            .map(|_| self)
            .ok_or("the hidden size must be a multiple of 32 up to 2048, and the buckets 1 to 16")
    }
}

/// One number for each weight: the weights themselves, their gradient, or an average of that.
/// The rows are the integer network's, and the output biases follow in one last block.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Model {
    pub shape: Shape,
    blocks: Vec<Block>,
}

/// What the forward pass leaves for the backward one.
pub(super) struct Activations {
    inputs: [[u16; 2]; 32],
    /// The clipped hidden sums in the mover's view and in the other.
    hidden: Vec<[Block; 2]>,
}

impl Activations {
    pub fn new(shape: Shape) -> Self {
        Self { inputs: [[0; 2]; 32], hidden: bytemuck::zeroed_vec(shape.hidden / LANES) }
    }
}

impl Model {
    pub fn zero(shape: Shape) -> Self {
        Self {
            shape,
            blocks: bytemuck::zeroed_vec(
                (INPUTS + 1 + 2 * shape.buckets) * shape.hidden / LANES + 1,
            ),
        }
    }

    pub fn random(shape: Shape, rng: &mut impl RngExt) -> Self {
        let mut model = Self::zero(shape);
        let (inputs, rest) = model.values_mut().split_at_mut(INPUTS * shape.hidden);
        let (biases, outputs) = rest.split_at_mut(shape.hidden);
        inputs.fill_with(|| rng.random_range(-0.04..0.04));
        // Every neuron starts inside the range where it has a gradient.
        biases.fill(0.25);
        let spread = (shape.hidden as f32).powf(-0.5);
        outputs[..2 * shape.buckets * shape.hidden].fill_with(|| rng.random_range(-spread..spread));
        model
    }

    /// Takes over a network that is no wider. Neurons beyond its own start with no say.
    pub fn adopt(&mut self, network: &Network) {
        let Shape { hidden, buckets } = self.shape;
        let old_rows: Vec<_> = network.weights().chunks(network.hidden()).collect();
        let old_bucket = |bucket: usize| bucket * network.buckets() / buckets;
        let (rows, biases) = self.values_mut().split_at_mut((INPUTS + 1 + 2 * buckets) * hidden);
        for (index, row) in rows.chunks_mut(hidden).enumerate() {
            let (old, scale) = match index.checked_sub(INPUTS + 1) {
                None => (index, HIDDEN_SCALE),
                Some(output) => {
                    row.fill(0.0);
                    (INPUTS + 1 + 2 * old_bucket(output / 2) + output % 2, OUTPUT_SCALE)
                }
            };
            row.iter_mut()
                .zip(old_rows[old])
                .for_each(|(new, &old)| *new = f32::from(old) / scale as f32);
        }
        for (bucket, bias) in biases[..buckets].iter_mut().enumerate() {
            *bias = network.output_biases()[old_bucket(bucket)] as f32
                / (HIDDEN_SCALE * OUTPUT_SCALE) as f32;
        }
    }

    pub fn quantise(&self, wdl: WdlModel) -> Result<Network, NetworkError> {
        let Shape { hidden, buckets } = self.shape;
        let (first, rest) = self.values().split_at((INPUTS + 1) * hidden);
        let (outputs, biases) = rest.split_at(2 * buckets * hidden);
        let rounded = |values: &[f32], scale: i32| -> Vec<i32> {
            values.iter().map(|value| (value * scale as f32).round() as i32).collect()
        };
        let weights = [rounded(first, HIDDEN_SCALE), rounded(outputs, OUTPUT_SCALE)].concat();
        let weights: Vec<_> = weights.into_iter().map(|weight| weight as i16).collect();
        Network::new(
            hidden,
            &weights,
            rounded(&biases[..buckets], HIDDEN_SCALE * OUTPUT_SCALE),
            wdl,
        )
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.blocks)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }

    /// The output for a position, as the logit of the mover's expected points.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, sample: &Sample, activations: &mut Activations) -> f32 {
        let (width, (output_row, bucket)) = (self.shape.hidden / LANES, self.output_of(sample));
        let inputs = sample.inputs(&mut activations.inputs);
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let mut total = zero;
        for (column, hidden) in activations.hidden.iter_mut().enumerate() {
            let mut sums = [self.blocks[INPUTS * width + column].load(simd); 2];
            for rows in inputs {
                sums[0] += self.blocks[usize::from(rows[0]) * width + column].load(simd);
                sums[1] += self.blocks[usize::from(rows[1]) * width + column].load(simd);
            }
            for view in 0..2 {
                let clipped = sums[view].max(zero).min(one);
                clipped.store_slice(&mut hidden[view].0);
                total += clipped
                    * clipped
                    * self.blocks[(output_row + view) * width + column].load(simd);
            }
        }
        total.reduce_sum() + self.blocks[self.blocks.len() - 1].0[bucket]
    }

    /// The squared error of one position, whose gradient is added to `gradient`.
    #[inline(always)]
    pub fn learn<S: Simd>(
        &self,
        simd: S,
        sample: &Sample,
        target: f32,
        activations: &mut Activations,
        gradient: &mut Self,
    ) -> f32 {
        let predicted = sigmoid(self.forward(simd, sample, activations));
        let slope = 2.0 * (predicted - target) * predicted * (1.0 - predicted);
        let (width, (output_row, bucket)) = (self.shape.hidden / LANES, self.output_of(sample));
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        gradient.blocks[self.blocks.len() - 1].0[bucket] += slope;
        for (column, hidden) in activations.hidden.iter().enumerate() {
            let mut slopes = [zero; 2];
            for view in 0..2 {
                let (clipped, output) =
                    (hidden[view].load(simd), (output_row + view) * width + column);
                gradient.blocks[output].add(simd, clipped * clipped * slope);
                slopes[view] = clipped
                    .simd_lt(one)
                    .select(clipped * self.blocks[output].load(simd) * (2.0 * slope), zero);
            }
            gradient.blocks[INPUTS * width + column].add(simd, slopes[0] + slopes[1]);
            for rows in &activations.inputs[..sample.piece_count() as usize] {
                gradient.blocks[usize::from(rows[0]) * width + column].add(simd, slopes[0]);
                gradient.blocks[usize::from(rows[1]) * width + column].add(simd, slopes[1]);
            }
        }
        (predicted - target).powi(2)
    }

    /// The first of a sample's two rows of output weights, and its bucket.
    #[inline(always)]
    fn output_of(&self, sample: &Sample) -> (usize, usize) {
        let bucket = bucket(sample.piece_count(), self.shape.buckets);
        (INPUTS + 1 + 2 * bucket, bucket)
    }
}
