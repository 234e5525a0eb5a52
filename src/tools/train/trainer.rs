//! Stochastic gradient descent over a dataset, one pass at a time.

use fearless_simd::dispatch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::checkpoint::Checkpoint;
use super::dataset::{DataError, Dataset, Deal};
use super::model::Model;
use super::optimiser::{Optimiser, Step};
use super::recipe::{Recipe, experience};
use super::sample::{Sample, sigmoid};
use super::{passes, wdl_fit};
use crate::engine::eval::network::SCORE_SCALE;
use crate::engine::eval::{Network, NetworkError};
use crate::support::cpu;
use crate::support::parallel::share_out;

/// The most positions that the score model is fitted to.
const FIT_SAMPLES: usize = 100_000;
/// From this share of a run on, the output weights stay at what the file can hold. Its steps are
/// coarse for a wide layer, and the other weights then make up for that.
const ROUNDED_FROM: f32 = 0.9;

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
        let hidden = recipe.shape.hidden;
        if data.sizes().0 == 0 || data.validation.is_empty() {
            return Err(format!(
                "{} games are too few: about one in fifty is held out, and none was",
                data.games
            ));
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(recipe.seed);
        let mut model = Model::random(recipe.shape, &mut rng);
        match from {
            Some(network) if network.shape.hidden > hidden => {
                return Err(format!(
                    "a network of {} neurons cannot shrink to {hidden}",
                    network.shape.hidden
                ));
            }
            Some(network) => {
                model.adopt(network);
                // Each generation dithers in its own way, or their errors would add up.
                let seed = rng.random::<u64>() ^ experience(network);
                model.dither(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
            }
            None => {}
        }
        let fingerprint = crc32fast::hash(format!("{recipe:?} {}", data.description()).as_bytes());
        let (optimiser, gradients) = (
            Optimiser::new(&model),
            (0..threads.max(1)).map(|_| Model::zero(recipe.shape)).collect(),
        );
        Ok(Self { recipe, data, model, optimiser, gradients, history: Vec::new(), fingerprint })
    }

    /// The losses of each finished pass.
    pub fn history(&self) -> &[Losses] {
        &self.history
    }

    /// Makes one pass over the data in a new order, and tells `progress` the size of each batch.
    pub fn run_epoch(&mut self, progress: &mut dyn FnMut(usize)) -> Result<Losses, DataError> {
        let Recipe { epochs, batch, head_pace, decay, seed, .. } = self.recipe;
        let epoch = self.history.len();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ ((epoch as u64 + 1) << 32));
        let (size, mut deal) = (self.data.sizes().0, Deal::new(rng.random()));
        let (mut done, mut error) = (epoch * size, 0.0);
        while let Some(mut samples) = self.data.take_part(&mut deal)? {
            samples.shuffle(&mut rng);
            for samples in samples.chunks_mut(batch) {
                error += self.find_gradient(samples);
                let behind = (done + samples.len() / 2) as f32 / epochs.saturating_mul(size) as f32;
                let (number, rate) = (done / batch + 1, self.recipe.rate_at(behind));
                let step = Step { number, rate, head_pace, decay };
                self.optimiser.step(&mut self.model, &mut self.gradients, step);
                if behind > ROUNDED_FROM {
                    self.model.round_output_weights();
                }
                done += samples.len();
                progress(samples.len());
            }
            self.data.put_back(samples);
        }
        let losses = Losses {
            training: (error / size as f64) as f32,
            validation: self.held_out_loss(&self.model),
        };
        self.history.push(losses);
        Ok(losses)
    }

    /// Adds each thread's share of the batch to its gradient, and returns the summed error.
    fn find_gradient(&mut self, batch: &mut [Sample]) -> f64 {
        let (model, loss, threads) =
            ((&self.data.features, &self.model), self.recipe.loss, self.gradients.len());
        let parts = batch.chunks_mut(batch.len().div_ceil(threads)).zip(&mut self.gradients);
        let work = |(samples, gradient)| dispatch!(cpu::level(), simd => passes::learn(simd, model, samples, loss, gradient));
        share_out(parts.collect(), threads, work).into_iter().sum()
    }

    fn held_out_loss(&self, model: &Model) -> f32 {
        let error =
            |(sample, logit): (&Sample, f32)| f64::from(sigmoid(logit) - sample.target()).powi(2);
        (self.held_out(model).map(error).sum::<f64>() / self.data.validation.len() as f64) as f32
    }

    /// The held-out loss with the rounded weights of a network that this trainer has made.
    pub fn loss_of(&self, network: &Network) -> f32 {
        let mut model = Model::zero(self.recipe.shape);
        model.adopt(network);
        self.held_out_loss(&model)
    }

    /// Each held-out position with a model's output.
    fn held_out(&self, model: &Model) -> impl Iterator<Item = (&Sample, f32)> {
        let Dataset { validation, features, .. } = &self.data;
        validation.iter().zip(
            dispatch!(cpu::level(), simd => passes::outputs(simd, features, model, validation)),
        )
    }

    /// The integer network, with a score model fitted to the held-out games.
    pub fn network(&self, experience: u64) -> Result<Network, NetworkError> {
        let observe = |(sample, logit): (&Sample, f32)| {
            ((logit * SCORE_SCALE as f32) as i32, sample.piece_count(), sample.half_points)
        };
        let stride = self.data.validation.len().div_ceil(FIT_SAMPLES);
        let mut network = self.model.quantise(
            self.data.features.clone(),
            wdl_fit::fit(
                &self.held_out(&self.model).step_by(stride).map(observe).collect::<Vec<_>>(),
                self.data.features.scale(),
            ),
        )?;
        network.experience = Some(experience);
        Ok(network)
    }

    /// The weights, and what the optimiser remembers.
    fn state(&mut self) -> Vec<&mut [f32]> {
        [bytemuck::cast_slice_mut(self.model.blocks_mut())]
            .into_iter()
            .chain(self.optimiser.memory())
            .collect()
    }

    pub fn checkpoint(&mut self) -> Vec<u8> {
        let mut numbers = self.state().concat();
        numbers.extend(self.history.iter().flat_map(|losses| [losses.training, losses.validation]));
        Checkpoint { fingerprint: self.fingerprint, epochs: self.history.len() as u32, numbers }
            .to_bytes()
    }

    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), &'static str> {
        let Checkpoint { fingerprint, epochs, numbers } = Checkpoint::from_bytes(checkpoint)?;
        let size: usize = self.state().iter().map(|part| part.len()).sum();
        if fingerprint != self.fingerprint || numbers.len() != size + 2 * epochs as usize {
            return Err("it belongs to a run with other data or settings");
        }
        self.state()
            .into_iter()
            .flatten()
            .zip(&numbers)
            .for_each(|(place, &number)| *place = number);
        let losses = numbers[size..].as_chunks().0.iter();
        self.history =
            losses.map(|&[training, validation]| Losses { training, validation }).collect();
        Ok(())
    }
}
