//! The forward and backward passes. They take a group of positions through one column of neurons
//! at a time, because a column's weights stay in a near cache and the whole model's do not.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::model::{Column, Model, Row};
use super::neurons::Neurons;
use super::sample::{Sample, sigmoid};
use crate::engine::eval::features::bucket;

/// Enough positions to pay for loading a column.
const GROUP: usize = 256;

/// The output for each position, as the logit of the mover's expected points.
#[simd]
pub(super) fn outputs<S: Simd>(simd: S, model: &Model, samples: &[Sample]) -> Vec<f32> {
    let mut outputs = Vec::with_capacity(samples.len());
    let mut group = Group::new(simd, model);
    for samples in samples.chunks(GROUP) {
        group.forward(simd, model, samples);
        outputs.extend(group.cases.iter().map(|case| case.output));
    }
    outputs
}

/// The summed squared error of some positions. The gradient of their Huber loss is added to `gradient`.
#[simd]
pub(super) fn learn<S: Simd>(
    simd: S,
    model: &Model,
    samples: &mut [Sample],
    huber: f32,
    gradient: &mut Model,
) -> f64 {
    // The loops over pieces then repeat their length, which the processor can predict.
    samples.sort_unstable_by_key(Sample::piece_count);
    let mut error = 0.0;
    let mut group = Group::new(simd, model);
    for samples in samples.chunks(GROUP) {
        group.forward(simd, model, samples);
        for (case, sample) in group.cases.iter_mut().zip(samples) {
            let predicted = sigmoid(case.output);
            let miss = predicted - sample.target();
            case.slope = 2.0 * miss.clamp(-huber, huber) * predicted * (1.0 - predicted);
            error += f64::from(miss * miss);
        }
        group.backward(simd, model, gradient);
    }
    error
}

/// One position on its way through the model.
struct Case {
    /// Its stretches of the group's inputs.
    inputs: Range<usize>,
    attack_inputs: Range<usize>,
    bucket: usize,
    output_rows: [Row; 2],
    output: f32,
    /// How the error changes with the output.
    slope: f32,
}

struct Group<S: Simd> {
    cases: Vec<Case>,
    /// Each input that is set, in the mover's view and in the other.
    inputs: Vec<[Row; 2]>,
    /// For each case, its output so far, still spread over the lanes.
    outputs: Vec<Neurons<S>>,
    /// For each column and case, the clipped accumulator in the mover's view and in the other. The
    /// backward pass replaces it with its slope.
    hidden: Vec<[Neurons<S>; 2]>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, model: &Model) -> Self {
        let zero = Neurons::splat(simd, 0.0);
        let hidden = vec![[zero; 2]; model.shape.columns() * GROUP];
        Self {
            cases: Vec::with_capacity(GROUP),
            inputs: Vec::with_capacity(32 * GROUP),
            outputs: vec![zero; GROUP],
            hidden,
        }
    }

    #[inline(always)]
    fn load(&mut self, model: &Model, samples: &[Sample]) {
        self.cases.clear();
        self.inputs.clear();
        for sample in samples {
            let bucket = bucket(sample.piece_count(), model.shape.buckets);
            let (start, row) = (self.inputs.len(), model.shape.inputs + 1 + 2 * bucket);
            sample.push_inputs(&mut self.inputs);
            let inputs = start..self.inputs.len();
            if model.shape.has_attack_inputs() {
                sample.push_attack_inputs(&mut self.inputs);
            }
            let (attack_inputs, output_rows) =
                (inputs.end..self.inputs.len(), [Row::new(row), Row::new(row + 1)]);
            self.cases.push(Case {
                inputs,
                attack_inputs,
                bucket,
                output_rows,
                output: 0.0,
                slope: 0.0,
            });
        }
    }

    #[inline(always)]
    fn forward(&mut self, simd: S, model: &Model, samples: &[Sample]) {
        let biases = Row::new(model.shape.inputs);
        self.load(model, samples);
        self.outputs.fill(Neurons::splat(simd, 0.0));
        for (index, hidden) in self.hidden.chunks_mut(GROUP).enumerate() {
            let (column, attack_column) = (model.column(index), model.attack_column());
            for ((case, output), hidden) in self.cases.iter().zip(&mut self.outputs).zip(hidden) {
                let mut sums = [biases.load(simd, column); 2];
                gather(simd, column, &self.inputs[case.inputs.clone()], &mut sums);
                if index == 0 {
                    gather(
                        simd,
                        attack_column,
                        &self.inputs[case.attack_inputs.clone()],
                        &mut sums,
                    );
                }
                let (ours, theirs) = (sums[0].clipped(), sums[1].clipped());
                *output += ours * ours * case.output_rows[0].load(simd, column)
                    + theirs * theirs * case.output_rows[1].load(simd, column);
                *hidden = [ours, theirs];
            }
        }
        for (case, output) in self.cases.iter_mut().zip(&self.outputs) {
            case.output = output.sum() + model.output_biases()[case.bucket];
        }
    }

    #[inline(always)]
    fn backward(&mut self, simd: S, model: &Model, gradients: &mut Model) {
        for case in &self.cases {
            gradients.output_biases_mut()[case.bucket] += case.slope;
        }
        let zero = Neurons::splat(simd, 0.0);
        for (index, hidden) in self.hidden.chunks_mut(GROUP).enumerate() {
            let (column, gradient) = (model.column(index), gradients.column_mut(index));
            let mut bias_slope = zero;
            for (case, hidden) in self.cases.iter().zip(&mut *hidden) {
                let (mut slopes, slope) = ([zero; 2], Neurons::splat(simd, case.slope));
                for view in 0..2 {
                    let (clipped, row) = (hidden[view], case.output_rows[view]);
                    row.add(simd, gradient, clipped * clipped * slope);
                    slopes[view] = clipped.unsaturated() * row.load(simd, column) * (slope + slope);
                }
                bias_slope += slopes[0] + slopes[1];
                scatter(simd, gradient, &self.inputs[case.inputs.clone()], slopes);
                *hidden = slopes;
            }
            Row::new(model.shape.inputs).add(simd, gradient, bias_slope);
            if index == 0 {
                let gradient = gradients.attack_column_mut();
                for (case, &slopes) in self.cases.iter().zip(&*hidden) {
                    scatter(simd, gradient, &self.inputs[case.attack_inputs.clone()], slopes);
                }
            }
        }
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, column: &Column, inputs: &[[Row; 2]], sums: &mut [Neurons<S>; 2]) {
    for &[ours, theirs] in inputs {
        sums[0] += ours.load(simd, column);
        sums[1] += theirs.load(simd, column);
    }
}

#[inline(always)]
fn scatter<S: Simd>(simd: S, gradient: &mut Column, inputs: &[[Row; 2]], slopes: [Neurons<S>; 2]) {
    for &[ours, theirs] in inputs {
        ours.add(simd, gradient, slopes[0]);
        theirs.add(simd, gradient, slopes[1]);
    }
}
