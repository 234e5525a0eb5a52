//! The forward and backward passes. They take a group of positions through one column of neurons
//! at a time, because a column's weights stay in a near cache and the whole model's do not.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::head::{Head, Hidden};
use super::model::{Column, Model, Row, Table, pair_width};
use super::neurons::Neurons;
use super::sample::{Sample, sigmoid};
use crate::engine::eval::features::bucket;
use crate::engine::eval::{Extras, FeatureSet};

/// Enough positions to pay for loading a column.
const GROUP: usize = 1024;

/// What training makes small.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loss {
    /// A larger miss, in expected points, pulls no harder than this one.
    pub huber: f32,
    /// The cost of the second layer's inputs. The search skips those that are zero.
    pub sparsity: f32,
}

impl Loss {
    /// How hard a miss pulls on the output. The root weighs lopsided positions more than the
    /// squared error does, and less than the cross-entropy.
    #[inline(always)]
    pub(super) fn slope(self, predicted: f32, target: f32) -> f32 {
        (predicted - target).clamp(-self.huber, self.huber) * (predicted * (1.0 - predicted)).sqrt()
    }
}

/// The output for each position, as the logit of the mover's expected points.
#[simd]
pub(super) fn outputs<S: Simd>(
    simd: S,
    features: &FeatureSet,
    model: &Model,
    samples: &[Sample],
) -> Vec<f32> {
    let (mut group, mut head) =
        (Group::new(simd, model, samples.len()), Head::new(simd, model.shape));
    let mut outputs = vec![0.0; samples.len()];
    for (samples, outputs) in samples.chunks(GROUP).zip(outputs.chunks_mut(GROUP)) {
        group.load(features, model, samples);
        group.gather(model);
        for (case, hidden) in group.cases() {
            outputs[case.index] = head.forward(model, case.bucket, hidden);
        }
    }
    outputs
}

/// The summed squared error of some positions. The gradient of their loss is added to `gradient`.
#[simd]
pub(super) fn learn<S: Simd>(
    simd: S,
    (features, model): (&FeatureSet, &Model),
    samples: &mut [Sample],
    loss: Loss,
    gradient: &mut Model,
) -> f64 {
    // Positions with as many pieces share more of their rows.
    samples.sort_unstable_by_key(Sample::piece_count);
    let (mut group, mut head) =
        (Group::new(simd, model, samples.len()), Head::new(simd, model.shape));
    let mut error = 0.0;
    for samples in samples.chunks(GROUP) {
        group.load(features, model, samples);
        group.gather(model);
        for (case, hidden) in group.cases() {
            let predicted = sigmoid(head.forward(model, case.bucket, hidden));
            let target = samples[case.index].target();
            head.backward(model, [loss.slope(predicted, target), loss.sparsity], hidden, gradient);
            error += f64::from(predicted - target).powi(2);
        }
        group.scatter(gradient);
    }
    error
}

/// One position on its way through the model.
struct Case {
    /// Its place among the group's samples.
    index: usize,
    /// Its stretches of the group's inputs.
    inputs: Range<usize>,
    pawn_pairs: Range<usize>,
    attack_inputs: Range<usize>,
    bucket: usize,
}

struct Group<S: Simd> {
    simd: S,
    cases: Vec<Case>,
    /// Each input that is set, in the mover's view and in the other.
    inputs: Vec<[Row; 2]>,
    width: usize,
    /// For each case, its clipped hidden values and later their slopes. One more column keeps the
    /// cases out of each other's cache sets.
    hidden: Vec<[Neurons<S>; 2]>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, model: &Model, samples: usize) -> Self {
        let width = model.shape.width();
        let hidden = vec![[Neurons::splat(simd, 0.0); 2]; (width + 1) * samples.min(GROUP)];
        Self { simd, cases: Vec::new(), inputs: Vec::new(), width, hidden }
    }

    #[inline(always)]
    fn load(&mut self, features: &FeatureSet, model: &Model, samples: &[Sample]) {
        self.cases.clear();
        self.inputs.clear();
        for (index, sample) in samples.iter().enumerate() {
            let (board, start) = (sample.board(), self.inputs.len());
            sample.push_inputs(features, &board, &mut self.inputs);
            let inputs = start..self.inputs.len();
            let mut pawn_pairs = inputs.end..inputs.end;
            if model.shape.extras == Extras::Standard {
                sample.push_pawn_pairs(&board, &mut self.inputs);
                pawn_pairs.end = self.inputs.len();
                sample.push_attack_inputs(&board, &mut self.inputs);
            }
            let bucket = bucket(sample.piece_count(), model.shape.buckets);
            self.cases.push(Case {
                index,
                attack_inputs: pawn_pairs.end..self.inputs.len(),
                inputs,
                pawn_pairs,
                bucket,
            });
        }
        // The loops over inputs then repeat their length, which the processor can predict.
        self.cases.sort_unstable_by_key(|case| (case.inputs.len(), case.pawn_pairs.len()));
    }

    #[inline(always)]
    fn cases(&mut self) -> impl Iterator<Item = (&Case, &mut Hidden<S>)> {
        self.cases
            .iter()
            .zip(self.hidden.chunks_mut(self.width + 1).map(|it| &mut it[..self.width]))
    }

    #[inline(always)]
    fn gather(&mut self, model: &Model) {
        let (simd, attacks) = (self.simd, model.column(Table::Attacks));
        for index in 0..self.width {
            let column = model.column(Table::Column(index));
            let pairs =
                (index < pair_width(model.shape)).then(|| model.column(Table::PawnPairs(index)));
            let biases = Row::new(model.shape.inputs).load(simd, column);
            for (case, hidden) in self.cases.iter().zip(self.hidden.chunks_mut(self.width + 1)) {
                let mut sums = [biases; 2];
                gather(simd, column, &self.inputs[case.inputs.clone()], &mut sums);
                if let Some(pairs) = pairs {
                    gather(simd, pairs, &self.inputs[case.pawn_pairs.clone()], &mut sums);
                }
                if index == 0 {
                    gather(simd, attacks, &self.inputs[case.attack_inputs.clone()], &mut sums);
                }
                hidden[index] = [sums[0].clamp(0.0, 1.0), sums[1].clamp(0.0, 1.0)];
            }
        }
    }

    #[inline(always)]
    fn scatter(&self, gradient: &mut Model) {
        let (simd, biases) = (self.simd, Row::new(gradient.shape.inputs));
        let cases = self.cases.iter().zip(self.hidden.chunks(self.width + 1));
        for index in 0..self.width {
            let (column, mut total) =
                (gradient.column_mut(Table::Column(index)), Neurons::splat(simd, 0.0));
            for (case, slopes) in cases.clone() {
                total += slopes[index][0] + slopes[index][1];
                scatter(simd, column, &self.inputs[case.inputs.clone()], slopes[index]);
            }
            biases.add(simd, column, total);
        }
        for index in 0..pair_width(gradient.shape) {
            let column = gradient.column_mut(Table::PawnPairs(index));
            for (case, slopes) in cases.clone() {
                scatter(simd, column, &self.inputs[case.pawn_pairs.clone()], slopes[index]);
            }
        }
        let column = gradient.column_mut(Table::Attacks);
        for (case, slopes) in cases {
            scatter(simd, column, &self.inputs[case.attack_inputs.clone()], slopes[0]);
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
