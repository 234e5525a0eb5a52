//! The forward and backward passes. They take a group of positions through one column of neurons
//! at a time, because a column's weights fit the fastest cache and the whole model's do not.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::model::{Block, Model};
use super::sample::{Inputs, Sample, sigmoid};
use crate::engine::eval::features::{INPUTS, bucket};

/// Enough positions to pay for loading a column.
const GROUP: usize = 512;

/// The output for each position, as the logit of the mover's expected points.
#[simd]
pub(super) fn outputs<S: Simd>(simd: S, model: &Model, samples: &[Sample]) -> Vec<f32> {
    let mut outputs = Vec::with_capacity(samples.len());
    for samples in samples.chunks(GROUP) {
        let mut group = Group::new(model, samples);
        group.forward(simd, model);
        outputs.extend(group.cases.iter().map(|case| case.output));
    }
    outputs
}

/// The summed squared error of some positions, whose gradient is added to `gradient`.
#[simd]
pub(super) fn learn<S: Simd>(
    simd: S,
    model: &Model,
    samples: &mut [Sample],
    result_share: f32,
    gradient: &mut Model,
) -> f64 {
    // The loops over pieces then repeat their length, which the processor can predict.
    samples.sort_unstable_by_key(Sample::piece_count);
    let mut error = 0.0;
    for samples in samples.chunks(GROUP) {
        let mut group = Group::new(model, samples);
        group.forward(simd, model);
        for (case, sample) in group.cases.iter_mut().zip(samples) {
            let predicted = sigmoid(case.output);
            let miss = predicted - sample.target(result_share);
            case.slope = 2.0 * miss * predicted * (1.0 - predicted);
            error += f64::from(miss * miss);
        }
        group.backward(simd, model, gradient);
    }
    error
}

/// One position on its way through the model.
struct Case {
    inputs: Inputs,
    bucket: usize,
    output: f32,
    /// How the error changes with the output.
    slope: f32,
}

impl Case {
    #[inline(always)]
    fn output_row(&self, view: usize) -> usize {
        INPUTS + 1 + 2 * self.bucket + view
    }
}

struct Group {
    cases: Vec<Case>,
    /// For each column and case, the clipped hidden sums in the mover's view and in the other.
    hidden: Vec<[Block; 2]>,
}

impl Group {
    #[inline(always)]
    fn new(model: &Model, samples: &[Sample]) -> Self {
        let mut cases = Vec::with_capacity(samples.len());
        for sample in samples {
            let bucket = bucket(sample.piece_count(), model.shape.buckets);
            let output = model.output_biases()[bucket];
            cases.push(Case { inputs: sample.inputs(), bucket, output, slope: 0.0 });
        }
        Self { cases, hidden: Vec::with_capacity(model.columns().len() * samples.len()) }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, model: &Model) {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        for column in model.columns() {
            for case in &mut self.cases {
                let mut sums = [column[INPUTS].load(simd); 2];
                for &[ours, theirs] in case.inputs.rows() {
                    sums[0] += column[usize::from(ours)].load(simd);
                    sums[1] += column[usize::from(theirs)].load(simd);
                }
                let (ours, theirs) = (sums[0].max(zero).min(one), sums[1].max(zero).min(one));
                let total = ours * ours * column[case.output_row(0)].load(simd)
                    + theirs * theirs * column[case.output_row(1)].load(simd);
                case.output += total.reduce_sum();
                self.hidden.push([Block::of(ours), Block::of(theirs)]);
            }
        }
    }

    #[inline(always)]
    fn backward<S: Simd>(&self, simd: S, model: &Model, gradient: &mut Model) {
        for case in &self.cases {
            gradient.output_biases_mut()[case.bucket] += case.slope;
        }
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let columns = model.columns().zip(gradient.columns_mut());
        for ((column, gradient), hidden) in columns.zip(self.hidden.chunks(self.cases.len())) {
            for (case, hidden) in self.cases.iter().zip(hidden) {
                let mut slopes = [zero; 2];
                for view in 0..2 {
                    let (clipped, row) = (hidden[view].load(simd), case.output_row(view));
                    gradient[row].add(simd, clipped * clipped * case.slope);
                    let slope = clipped * column[row].load(simd) * (2.0 * case.slope);
                    slopes[view] = clipped.simd_lt(one).select(slope, zero);
                }
                gradient[INPUTS].add(simd, slopes[0] + slopes[1]);
                for &[ours, theirs] in case.inputs.rows() {
                    gradient[usize::from(ours)].add(simd, slopes[0]);
                    gradient[usize::from(theirs)].add(simd, slopes[1]);
                }
            }
        }
    }
}
