//! Stochastic gradient descent over a dataset, one pass at a time.

use std::f32::consts::PI;
use std::thread;

use fearless_simd::dispatch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::checkpoint::Checkpoint;
use super::dataset::{DataError, Dataset};
use super::model::{Model, Shape};
use super::optimiser::Optimiser;
use super::sample::{Sample, sigmoid};
use super::{passes, wdl_fit};
use crate::engine::eval::network::SCORE_SCALE;
use crate::engine::eval::{Network, NetworkError};
use crate::support::cpu;

/// The learning rate falls by a half cosine to this share of its start.
const FINAL_RATE: f32 = 0.01;
/// The most positions that the score model is fitted to.
const FIT_SAMPLES: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub shape: Shape,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    /// The Huber loss: a larger miss, in expected points, pulls no harder than this one.
    pub huber: f32,
    pub seed: u64,
}

/// The mean squared errors of one pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Losses {
    pub training: f32,
    pub validation: f32,
}

pub(crate) struct Trainer {
    recipe: Recipe,
    data: Dataset,
    model: Model,
    optimiser: Optimiser,
    /// One for each thread.
    gradients: Vec<Model>,
    history: Vec<Losses>,
    fingerprint: u32,
}

impl Trainer {
    pub fn new(
        recipe: Recipe,
        data: Dataset,
        from: Option<&Network>,
        threads: usize,
    ) -> Result<Self, String> {
        let hidden = recipe.shape.checked()?.hidden;
        if data.sizes().0 == 0 || data.validation.is_empty() {
            return Err(format!(
                "{} games are too few: about one in fifty is held out, and none was",
                data.games
            ));
        }
        let mut model =
            Model::random(recipe.shape, &mut Xoshiro256PlusPlus::seed_from_u64(recipe.seed));
        match from {
            Some(network) if network.hidden() > hidden => {
                return Err(format!(
                    "a network of {} neurons cannot shrink to {hidden}",
                    network.hidden()
                ));
            }
            Some(network) => model.adopt(network),
            None => {}
        }
        let fingerprint = crc32fast::hash(format!("{recipe:?} {}", data.description()).as_bytes());
        let (optimiser, gradients) =
            (Optimiser::new(recipe.shape), vec![Model::zero(recipe.shape); threads.max(1)]);
        Ok(Self { recipe, data, model, optimiser, gradients, history: Vec::new(), fingerprint })
    }

    /// The losses of each finished pass.
    pub fn history(&self) -> &[Losses] {
        &self.history
    }

    /// Makes one pass over the data in a new order, and tells `progress` the size of each batch.
    pub fn run_epoch(&mut self, progress: &mut dyn FnMut(usize)) -> Result<Losses, DataError> {
        let (Recipe { epochs, batch, seed, .. }, epoch) = (self.recipe, self.history.len());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ ((epoch as u64 + 1) << 32));
        let (size, split) = (self.data.sizes().0, rng.random());
        let (mut done, mut error) = (epoch * size, 0.0);
        for part in 0..self.data.parts() {
            let mut samples = self.data.take_part(part, split)?;
            samples.shuffle(&mut rng);
            for samples in samples.chunks_mut(batch) {
                error += self.find_gradient(samples);
                self.step(done as f32 / epochs.saturating_mul(size) as f32, done / batch + 1);
                done += samples.len();
                progress(samples.len());
            }
            self.data.put_back(samples);
        }
        let losses =
            Losses { training: (error / size as f64) as f32, validation: self.validation_loss() };
        self.history.push(losses);
        Ok(losses)
    }

    /// Takes step `number`, when this share of the whole run is behind.
    fn step(&mut self, behind: f32, number: usize) {
        let left = (1.0 + (PI * behind).cos()) / 2.0;
        let rate = self.recipe.rate * (FINAL_RATE + (1.0 - FINAL_RATE) * left);
        let (model, gradient) = (&mut self.model, &mut self.gradients[0]);
        dispatch!(cpu::level(), simd => self.optimiser.step(simd, model, gradient, rate, number));
    }

    /// Leaves the batch's gradient in the first of `gradients`, and returns its summed error.
    fn find_gradient(&mut self, batch: &mut [Sample]) -> f64 {
        let (model, huber) = (&self.model, self.recipe.huber);
        let work = move |(samples, gradient)| dispatch!(cpu::level(), simd => passes::learn(simd, model, samples, huber, gradient));
        let mut parts =
            batch.chunks_mut(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
        let error = thread::scope(|scope| {
            let own = parts.next();
            let others: Vec<_> = parts.map(|part| scope.spawn(move || work(part))).collect();
            own.map_or(0.0, work)
                + others.into_iter().map(|other| other.join().expect("no sum panics")).sum::<f64>()
        });
        let (total, others) = self.gradients.split_at_mut(1);
        for other in others {
            for (total, part) in total[0].values_mut().iter_mut().zip(other.values_mut()) {
                *total += std::mem::take(part);
            }
        }
        error
    }

    fn validation_loss(&self) -> f32 {
        let error =
            |(sample, logit): (&Sample, f32)| f64::from(sigmoid(logit) - sample.target()).powi(2);
        (self.held_out().map(error).sum::<f64>() / self.data.validation.len() as f64) as f32
    }

    /// Each held-out position with the model's output.
    fn held_out(&self) -> impl Iterator<Item = (&Sample, f32)> {
        let samples = &self.data.validation;
        samples
            .iter()
            .zip(dispatch!(cpu::level(), simd => passes::outputs(simd, &self.model, samples)))
    }

    /// The integer network, with a score model fitted to the held-out games.
    pub fn network(&self) -> Result<Network, NetworkError> {
        let observe = |(sample, logit): (&Sample, f32)| {
            ((logit * SCORE_SCALE as f32) as i32, sample.piece_count(), sample.half_points)
        };
        let stride = self.data.validation.len().div_ceil(FIT_SAMPLES);
        self.model.quantise(
            self.data.features.clone(),
            wdl_fit::fit(
                &self.held_out().step_by(stride).map(observe).collect::<Vec<_>>(),
                self.data.features.scale(),
            ),
        )
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        let mut numbers = [&self.model, &self.optimiser.momentum, &self.optimiser.variance]
            .map(Model::values)
            .concat();
        numbers.extend(self.history.iter().flat_map(|losses| [losses.training, losses.validation]));
        Checkpoint { fingerprint: self.fingerprint, epochs: self.history.len() as u32, numbers }
            .to_bytes()
    }

    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), &'static str> {
        let Checkpoint { fingerprint, epochs, numbers } = Checkpoint::from_bytes(checkpoint)?;
        let size = self.model.values().len();
        if fingerprint != self.fingerprint || numbers.len() != 3 * size + 2 * epochs as usize {
            return Err("it belongs to a run with other data or settings");
        }
        let models = [&mut self.model, &mut self.optimiser.momentum, &mut self.optimiser.variance];
        for (model, values) in models.into_iter().zip(numbers.chunks(size)) {
            model.values_mut().copy_from_slice(values);
        }
        let losses = numbers[3 * size..].as_chunks().0.iter();
        self.history =
            losses.map(|&[training, validation]| Losses { training, validation }).collect();
        Ok(())
    }
}
