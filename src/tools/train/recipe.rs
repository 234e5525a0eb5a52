//! How a network is trained, given how much it knows and how much there is to learn from.

use super::optimiser::Decay;
use super::passes::Loss;
use crate::engine::eval::{Extras, Network, Shape};

/// The learning rate of a network that knows nothing.
const FIRST_RATE: f32 = 0.0025;
/// Over a network's experience, this is its highest rate. More new positions take more steps, so
/// they need no larger ones, which would only trade old knowledge for their noise.
const RATE_TIMES_EXPERIENCE: f32 = 70e3;
/// That limit stops here, or what a run learns would drown in the noise of rounding to bytes.
const SETTLED_RATE: f32 = 0.0001;
/// It leaves more than half of the second layer's groups of inputs at zero.
const SPARSITY: f32 = 1.5e-5;
/// The weight decay suits this many positions. More of them need less of it.
const USUAL_DECAY_AT: f32 = 150e6;
/// The share of a run in which the rate rises.
const WARM_UP: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub shape: Shape,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    /// The second layer and the output biases learn this many times as fast.
    pub head_pace: f32,
    pub decay: Decay,
    pub loss: Loss,
    pub seed: u64,
}

impl Recipe {
    /// A network that has learned from `experience` positions takes smaller steps, or it would
    /// forget them for the noise of the new ones.
    pub fn new(shape: Shape, experience: u64, positions: u64, seed: u64) -> Self {
        let total = experience.saturating_add(positions).max(1) as f32;
        let limit = (RATE_TIMES_EXPERIENCE / experience.max(1) as f32).max(SETTLED_RATE);
        let rate = limit.min(FIRST_RATE * (positions as f32 / total).powf(1.25));
        let batch = (positions as usize / 1000).next_power_of_two().clamp(256, 8192);
        let loss = Loss { huber: 0.2, sparsity: SPARSITY };
        let need = (USUAL_DECAY_AT / total).min(2.0);
        let decay = Decay { usual: 0.15 * need, rare: 0.4 * need };
        Self { shape, epochs: 3, batch, rate, head_pace: 1.0, decay, loss, seed }
    }

    /// A network of version 3 has good weights, and none yet for king buckets and pawn pairs. Those
    /// must learn from these positions alone, without wearing the others down.
    pub fn starting_from(self, network: Option<&Network>, positions: u64) -> Self {
        if network.is_none_or(|network| network.shape.extras != Extras::AllAttacks) {
            return self;
        }
        let decay = Decay { usual: 0.03, rare: (0.6 * USUAL_DECAY_AT / positions as f32).min(2.0) };
        Self { decay, ..self }
    }

    /// The rate when this share of the run is behind. It falls to zero, since the last small steps
    /// remove the noise of the large ones.
    pub(super) fn rate_at(&self, behind: f32) -> f32 {
        self.rate * (behind / WARM_UP).min((1.0 - behind) / (1.0 - WARM_UP))
    }
}

/// How many positions a network has learned from. Formats before version 4 do not say.
pub(crate) fn experience(network: &Network) -> u64 {
    let usual = if network.features.variant.is_some() { 500_000 } else { 100_000_000 };
    network.experience.unwrap_or(usual)
}
