//! AdamW: each weight steps by its mean gradient over that gradient's usual size.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::model::{Model, Shape, WEIGHT_LIMIT};

const MOMENTUM_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.05;
/// Keeps the averages of rare inputs from decaying into subnormal numbers, which are very slow.
const TINY: f32 = 1e-15;

pub(super) struct Optimiser {
    pub momentum: Model,
    pub variance: Model,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        Self { momentum: Model::zero(shape), variance: Model::zero(shape) }
    }

    /// Takes step `number`, counted from 1, with the summed gradient of a batch, which it clears.
    #[simd]
    pub fn step<S: Simd>(
        &mut self,
        _: S,
        model: &mut Model,
        gradient: &mut Model,
        rate: f32,
        number: usize,
    ) {
        // The averages start at zero, so at first they are too small by these factors.
        let warmed = |memory: f32| 1.0 - memory.powf(number as f32);
        let stride = rate * warmed(VARIANCE_MEMORY).sqrt() / warmed(MOMENTUM_MEMORY);
        let averages = self.momentum.values_mut().iter_mut().zip(self.variance.values_mut());
        for ((weight, slope), (momentum, variance)) in
            model.values_mut().iter_mut().zip(gradient.values_mut()).zip(averages)
        {
            let slope = std::mem::take(slope) + TINY;
            *momentum += (1.0 - MOMENTUM_MEMORY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_MEMORY) * (slope * slope - *variance);
            let step =
                stride * *momentum / (variance.sqrt() + 1e-4) + rate * WEIGHT_DECAY * *weight;
            *weight = (*weight - step).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }
}
