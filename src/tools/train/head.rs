//! One position's way from the hidden layer to the output, and the gradient's way back.

use fearless_simd::{f32x16, prelude::*};

use super::model::{Model, Row, Table};
use super::neurons::Neurons;
use crate::engine::eval::Shape;
use crate::engine::eval::rows::LANES;
use crate::engine::eval::second_layer::{blocks_of, pair_count};
use crate::support::vectors::list_nonzero;

/// For each column, its neurons in the mover's view and in the other.
pub(super) type Hidden<S> = [[Neurons<S>; 2]];

/// What the forward pass leaves for the backward one.
pub(super) struct Head<S: Simd> {
    simd: S,
    bucket: usize,
    products: Vec<f32>,
    /// Which of them are not zero. The others pass no gradient either.
    indices: Vec<u16>,
    count: usize,
    /// The second layer's sums.
    second: f32x16<S>,
    product_slopes: Vec<f32>,
}

impl<S: Simd> Head<S> {
    #[inline(always)]
    pub fn new(simd: S, shape: Shape) -> Self {
        let room = 2 * LANES * pair_count(shape.width());
        let (products, second) = (vec![0.0; room], f32x16::splat(simd, 0.0));
        let (product_slopes, indices) = (products.clone(), vec![0; room + 1]);
        Self { simd, bucket: 0, products, indices, count: 0, second, product_slopes }
    }

    /// The output for these clipped hidden values.
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, bucket: usize, hidden: &Hidden<S>) -> f32 {
        let (simd, weights, tail) = (self.simd, model.products(bucket), model.tail(bucket));
        self.bucket = bucket;
        let mut direct = Neurons::splat(simd, 0.0);
        for (index, &[ours, theirs]) in hidden.iter().enumerate() {
            let (column, [own, other]) =
                (model.column(Table::Column(index)), self.output_rows(model));
            direct +=
                ours * ours * own.load(simd, column) + theirs * theirs * other.load(simd, column);
        }
        for (place, products) in self.products.chunks_exact_mut(LANES).enumerate() {
            let ([left, right], view) = (blocks_of(place / 2, hidden.len()), place % 2);
            (hidden[left][view] * hidden[right][view]).store(products);
        }
        self.count = list_nonzero(simd, bytemuck::cast_slice(&self.products), &mut self.indices);
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        let (fours, rest) = self.indices[..self.count].as_chunks::<4>();
        let products = &self.products[..weights.len()];
        let mut add_up = std::convert::identity(
            #[inline(always)]
            |indices: &[u16]| {
                for (sum, index) in sums.iter_mut().zip(indices.iter().map(|&it| usize::from(it))) {
                    *sum += f32x16::from_slice(simd, &weights[index]) * products[index];
                }
            },
        );
        for four in fours {
            add_up(four);
        }
        add_up(rest);
        self.second =
            sums[0] + sums[1] + sums[2] + sums[3] + f32x16::from_slice(simd, &tail.biases);
        let [linear, squared] = self.activations();
        let second = linear * f32x16::from_slice(simd, &tail.linear)
            + squared * f32x16::from_slice(simd, &tail.squared);
        direct.sum() + second.reduce_sum() + tail.output_bias
    }

    /// Given how the loss changes with the last output, and with any product, it adds to the
    /// gradient and replaces each hidden value with the slope of its sum.
    #[inline(always)]
    pub fn backward(
        &mut self,
        model: &Model,
        [slope, penalty]: [f32; 2],
        hidden: &mut Hidden<S>,
        gradient: &mut Model,
    ) {
        let (simd, rows) = (self.simd, self.output_rows(model));
        self.through_second_layer(model, [slope, penalty], gradient);
        for (place, slopes) in self.product_slopes.chunks_exact(LANES).enumerate() {
            let ([left, right], view) = (blocks_of(place / 2, hidden.len()), place % 2);
            let (values, of_product) =
                ([hidden[left][view], hidden[right][view]], Neurons::load(simd, slopes));
            let (sides, uses) = if left == right { (1, 2.0) } else { (2, 1.0) };
            for (side, index) in [left, right].into_iter().enumerate().take(sides) {
                let (value, table) = (values[side], Table::Column(index));
                rows[view].add(simd, gradient.column_mut(table), value * value * slope);
                let direct = value * rows[view].load(simd, model.column(table)) * (2.0 * slope);
                hidden[index][view] =
                    (direct + of_product * values[1 - side] * uses).where_below_one(value);
            }
        }
    }

    #[inline(always)]
    fn through_second_layer(
        &mut self,
        model: &Model,
        [slope, penalty]: [f32; 2],
        gradient: &mut Model,
    ) {
        let (simd, sums, [linear, squared]) = (self.simd, self.second, self.activations());
        let (tail, zero) = (model.tail(self.bucket), f32x16::splat(simd, 0.0));
        let of_linear = linear.simd_eq(sums).select(f32x16::from_slice(simd, &tail.linear), zero);
        let of_squared = squared.simd_lt(1.0).select(f32x16::from_slice(simd, &tail.squared), zero);
        let slopes = (of_linear + of_squared * (sums + sums)) * slope;

        let tail = gradient.tail_mut(self.bucket);
        tail.output_bias += slope;
        add(&mut tail.biases, slopes);
        add(&mut tail.linear, linear * slope);
        add(&mut tail.squared, squared * slope);

        let (weights, gradient) = (model.products(self.bucket), gradient.products_mut(self.bucket));
        self.product_slopes.fill(0.0);
        for index in self.indices[..self.count].iter().map(|&index| usize::from(index)) {
            add(&mut gradient[index], slopes * self.products[index]);
            self.product_slopes[index] =
                (f32x16::from_slice(simd, &weights[index]) * slopes).reduce_sum() + penalty;
        }
    }

    #[inline(always)]
    fn activations(&self) -> [f32x16<S>; 2] {
        [self.second.max(0.0).min(1.0), (self.second * self.second).min(1.0)]
    }

    #[inline(always)]
    fn output_rows(&self, model: &Model) -> [Row; 2] {
        let first = model.shape.inputs + 1 + 2 * self.bucket;
        [Row::new(first), Row::new(first + 1)]
    }
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [f32], amount: f32x16<S>) {
    (f32x16::from_slice(amount.simd, sums) + amount).store_slice(sums);
}
