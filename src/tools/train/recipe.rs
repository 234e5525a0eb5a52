//! How a network is trained, given how much it knows and how much there is to learn from.

use super::passes::Loss;
use crate::engine::eval::{Network, Shape};

/// The learning rate of a network that knows nothing.
const FIRST_RATE: f32 = 0.0025;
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
    /// What the weight decay is multiplied by.
    pub decay: f32,
    pub loss: Loss,
    pub seed: u64,
}

impl Recipe {
    pub const HUBER: f32 = 0.2;

    /// A network that has learned from `experience` positions takes smaller steps, or it would
    /// forget them for the noise of the new ones.
    pub fn new(shape: Shape, experience: u64, positions: u64, seed: u64) -> Self {
        let total = experience.saturating_add(positions).max(1) as f32;
        let rate = FIRST_RATE * (positions as f32 / total).powf(0.75);
        let batch = (positions as usize / 1000).next_power_of_two().clamp(256, 8192);
        let loss = Loss { huber: Self::HUBER, sparsity: SPARSITY };
        Self { shape, epochs: 3, batch, rate, decay: (USUAL_DECAY_AT / total).min(2.0), loss, seed }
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
