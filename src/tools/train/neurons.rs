//! One number for each neuron of a column, as the passes hold them in registers.

use std::ops::{Add, AddAssign, Div, Mul};

use fearless_simd::{f32x16, prelude::*};

use crate::engine::eval::rows::LANES;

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

    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        Self(self.0.max(low).min(high), self.1.max(low).min(high))
    }

    /// Each value, or 0 where `gate` has reached 1.
    #[inline(always)]
    pub fn where_below_one(self, gate: Self) -> Self {
        let zero = f32x16::splat(self.0.simd, 0.0);
        Self(gate.0.simd_lt(1.0).select(self.0, zero), gate.1.simd_lt(1.0).select(self.1, zero))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1.sqrt())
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

impl<S: Simd> Mul<f32> for Neurons<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl<S: Simd> Div for Neurons<S> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(self.0 / other.0, self.1 / other.1)
    }
}
