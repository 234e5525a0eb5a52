//! One number for each neuron of a column, as the passes hold them in registers.

use std::ops::{Add, AddAssign, Mul};

use fearless_simd::{f32x16, prelude::*};

use crate::engine::eval::network::LANES;

/// Two vectors, so that each row's address is worked out half as often.
#[derive(Clone, Copy)]
pub(super) struct Neurons<S: Simd>(f32x16<S>, f32x16<S>);

impl<S: Simd> Neurons<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(f32x16::splat(simd, value), f32x16::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32]) -> Self {
        let (low, high) = values.split_at(LANES / 2);
        Self(f32x16::from_slice(simd, low), f32x16::from_slice(simd, high))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        let (low, high) = values.split_at_mut(LANES / 2);
        self.0.store_slice(low);
        self.1.store_slice(high);
    }

    /// Each value, held between 0 and 1.
    #[inline(always)]
    pub fn clipped(self) -> Self {
        Self(self.0.max(0.0).min(1.0), self.1.max(0.0).min(1.0))
    }

    /// Each value, or 0 for those that have reached 1.
    #[inline(always)]
    pub fn unsaturated(self) -> Self {
        let zero = f32x16::splat(self.0.simd, 0.0);
        Self(self.0.simd_lt(1.0).select(self.0, zero), self.1.simd_lt(1.0).select(self.1, zero))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        (self.0 + self.1).reduce_sum()
    }
}

impl<S: Simd> Add for Neurons<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> AddAssign for Neurons<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd> Mul for Neurons<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1 * other.1)
    }
}
