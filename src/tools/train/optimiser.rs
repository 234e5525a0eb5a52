//! AdamW: each weight steps by its mean gradient over that gradient's usual size.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::factors::Factors;
use super::model::{BYTE_LIMIT, Block, Model, Table, WEIGHT_LIMIT};
use super::neurons::Neurons;
use crate::support::cpu;
use crate::support::parallel::share_out;

const MOMENTUM_MEMORY: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Keeps the averages of rare inputs from decaying into subnormal numbers, which are very slow.
const TINY: f32 = 1e-15;

/// How freely some weights learn.
#[derive(Clone, Copy)]
struct Leash {
    decay: f32,
    /// A gradient that is usually smaller than this moves its weight less.
    epsilon: f32,
}

/// The weight decay. King buckets and pawn pairs have many rare rows, which would learn their games
/// by heart, so they have their own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decay {
    pub usual: f32,
    pub rare: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from 1.
    pub number: usize,
    pub rate: f32,
    pub head_pace: f32,
    pub decay: Decay,
}

impl Step {
    fn for_table(self, table: Table) -> Self {
        let is_head = matches!(table, Table::Products | Table::Tails);
        if is_head { Self { rate: self.rate * self.head_pace, ..self } } else { self }
    }
}

/// The averages of a block's gradient and of its square.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Moments(Block, Block);

impl Moments {
    /// Takes in a gradient, and returns the direction to step against.
    #[inline(always)]
    fn direction<S: Simd>(&mut self, simd: S, slope: Neurons<S>, leash: Leash) -> Neurons<S> {
        let slope = slope + Neurons::splat(simd, TINY);
        let momentum = self.0.load(simd) * MOMENTUM_MEMORY + slope * (1.0 - MOMENTUM_MEMORY);
        let variance =
            self.1.load(simd) * VARIANCE_MEMORY + slope * slope * (1.0 - VARIANCE_MEMORY);
        momentum.store(&mut self.0.0);
        variance.store(&mut self.1.0);
        momentum / (variance.sqrt() + Neurons::splat(simd, leash.epsilon))
    }
}

/// The state for one table. The model has each row with its factors added in.
struct Part {
    factors: Factors,
    /// The rows before this one are on a short leash.
    rare_rows: usize,
    /// The rows before this one must fit bytes.
    byte_rows: usize,
    shared: Vec<Block>,
    /// For the rows, and then for the factors.
    moments: Vec<Moments>,
    /// For each factor its gradient, and then what it adds to its rows in this step.
    scratch: Vec<Block>,
}

impl Part {
    /// Each factor starts as the mean of what its rows have left, so a trained network goes on as it was.
    fn new(rows: &[Block], factors: Factors, rare_rows: usize, byte_rows: usize) -> Self {
        let mut shared: Vec<Block> = bytemuck::zeroed_vec(factors.count);
        let mut left = rows.to_vec();
        for level in 0..factors.of_row.iter().map(Vec::len).max().unwrap_or(0) {
            let links = factors.of_row.iter().enumerate();
            let links = links.filter_map(|(row, of)| Some((row, usize::from(*of.get(level)?))));
            let mut sizes = vec![0.0_f32; factors.count];
            links.clone().for_each(|(_, factor)| sizes[factor] += 1.0);
            links
                .clone()
                .for_each(|(row, factor)| shared[factor].add(&left[row], sizes[factor].recip()));
            links.for_each(|(row, factor)| left[row].add(&shared[factor], -1.0));
        }
        let moments = vec![Moments::default(); rows.len() + factors.count];
        Self { scratch: shared.clone(), factors, rare_rows, byte_rows, shared, moments }
    }

    /// Steps by the sum of some gradients, which it clears.
    #[simd]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        rows: &mut [Block],
        gradients: &mut [&mut [Block]],
        step: Step,
    ) {
        // The averages start at zero, so at first they are too small by these factors.
        let warmed = |memory: f32| 1.0 - memory.powf(step.number as f32);
        let stride = -step.rate * warmed(VARIANCE_MEMORY).sqrt() / warmed(MOMENTUM_MEMORY);
        let usual = Leash { decay: step.decay.usual, epsilon: 1e-4 };
        let short = Leash { decay: step.decay.rare, epsilon: 0.01 };
        let fading = |leash: Leash| -step.rate * leash.decay;
        let leash_of = |row: usize| if row < self.rare_rows { short } else { usual };
        let (of_rows, of_factors) = self.moments.split_at_mut(rows.len());
        let [gradient, others @ ..] = gradients else { return };

        self.scratch.iter_mut().for_each(|block| block.0.fill(0.0));
        for (row, factors) in self.factors.of_row.iter().enumerate() {
            for other in &mut *others {
                gradient[row].add(&other[row], 1.0);
                other[row].0.fill(0.0);
            }
            for &factor in factors {
                self.scratch[usize::from(factor)].add(&gradient[row], 1.0);
            }
        }
        for ((factor, scratch), moments) in
            self.shared.iter_mut().zip(&mut self.scratch).zip(of_factors)
        {
            let old = factor.load(simd);
            let change =
                moments.direction(simd, scratch.load(simd), usual) * stride + old * fading(usual);
            (old + change).store(&mut factor.0);
            // A row decays as a whole below, but only its own part should.
            (change + old * -fading(leash_of(0))).store(&mut scratch.0);
        }
        for (row, (weights, moments)) in rows.iter_mut().zip(of_rows).enumerate() {
            let (old, leash) = (weights.load(simd), leash_of(row));
            let mut change = moments.direction(simd, gradient[row].load(simd), leash) * stride
                + old * fading(leash);
            for &factor in &self.factors.of_row[row] {
                change += self.scratch[usize::from(factor)].load(simd);
            }
            let limit = if row < self.byte_rows { BYTE_LIMIT } else { WEIGHT_LIMIT };
            (old + change).clamp(-limit, limit).store(&mut weights.0);
            gradient[row].0.fill(0.0);
        }
    }
}

impl Block {
    #[inline(always)]
    fn add(&mut self, other: &Self, times: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, value)| *sum += times * value);
    }
}

pub(super) struct Optimiser(Vec<Part>);

impl Optimiser {
    pub fn new(model: &Model) -> Self {
        let shape = model.shape;
        let part = |table| {
            let (rare_rows, byte_rows) = match table {
                Table::Column(_) if shape.has_bytes() => (shape.inputs, shape.inputs),
                Table::PawnPairs(_) => (usize::MAX, usize::MAX),
                Table::Attacks => (0, usize::MAX),
                _ => (0, 0),
            };
            Part::new(model.table(table), Factors::new(shape, table), rare_rows, byte_rows)
        };
        Self(Table::all(shape).map(part).collect())
    }

    /// Steps by the sum of the threads' gradients, which it clears.
    pub fn step(&mut self, model: &mut Model, gradients: &mut [Model], step: Step) {
        let (shape, threads, mut rows) = (model.shape, gradients.len(), model.blocks_mut());
        let mut gradients: Vec<_> = gradients.iter_mut().map(Model::blocks_mut).collect();
        let jobs = self.0.iter_mut().zip(Table::all(shape)).map(|(part, table)| {
            let own = ..table.blocks(shape).len();
            let slopes: Vec<_> =
                gradients.iter_mut().flat_map(|it| it.split_off_mut(own)).collect();
            (part, rows.split_off_mut(own).unwrap_or_default(), slopes, step.for_table(table))
        });
        share_out(jobs.collect(), threads, |(part, rows, mut slopes, step)| {
            dispatch!(cpu::level(), simd => part.step(simd, rows, &mut slopes, step));
        });
    }

    /// Every number that it remembers.
    pub fn memory(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.0.iter_mut().flat_map(|Part { shared, moments, .. }| {
            [bytemuck::cast_slice_mut(shared), bytemuck::cast_slice_mut(moments)]
        })
    }
}
