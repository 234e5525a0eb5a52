//! Rows of weights, and the sums of them that the hidden layer is made of.

use fearless_simd::{i8x32, i16x32, prelude::*};

/// The hidden layer's size is a multiple of this.
pub(crate) const LANES: usize = 32;

/// One cache line of neurons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [i16; LANES]);

/// Weights in half the room. Rows are read at random, so fetching them costs more than adding them.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(super) struct ByteBlock([i8; LANES]);

/// A number for each of [`LANES`] neurons.
pub(super) trait Lanes: bytemuck::Pod {
    fn load<S: Simd>(&self, simd: S) -> i16x32<S>;
}

impl Lanes for Block {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }
}

impl Lanes for ByteBlock {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        let (low, high) = i8x32::from_slice(simd, &self.0).widen();
        low.combine(high)
    }
}

/// The inputs that have been set and cleared since some sums were right.
#[derive(Default)]
pub(super) struct Difference {
    pub set: Vec<u16>,
    pub cleared: Vec<u16>,
}

/// A network's rows. Where the width is a constant, every loop over one is unrolled.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, S, W> {
    pub simd: S,
    pub blocks: &'a [W],
    pub width: usize,
}

impl<'a, S: Simd, W: Lanes> Rows<'a, S, W> {
    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [W] {
        &self.blocks[index * self.width..][..self.width]
    }

    /// Sets `new` to `old` with some inputs set and others cleared, in one pass.
    #[inline(always)]
    pub fn combine<const SET: usize, const CLEARED: usize>(
        self,
        [old, new]: [&mut [Block]; 2],
        set: [usize; SET],
        cleared: [usize; CLEARED],
    ) {
        for (index, block) in new[..self.width].iter_mut().enumerate() {
            let mut sum = old[..self.width][index].load(self.simd);
            for input in set {
                sum += self.get(input)[index].load(self.simd);
            }
            for input in cleared {
                sum -= self.get(input)[index].load(self.simd);
            }
            sum.store_slice(&mut block.0);
        }
    }

    /// Takes in a difference and empties it. As many sums as fit stay in registers meanwhile.
    #[inline(always)]
    pub fn apply(self, sums: &mut [Block], difference: &mut Difference) {
        let (sums, mut done) = (&mut sums[..self.width], 0);
        if S::i16s::LEN == LANES {
            done = self.apply_in_tiles::<16>(sums, done, difference);
        }
        done = self.apply_in_tiles::<4>(sums, done, difference);
        self.apply_in_tiles::<1>(sums, done, difference);
        difference.set.clear();
        difference.cleared.clear();
    }

    /// Goes on from `start` while a whole tile is left, and returns where it stopped.
    #[inline(always)]
    fn apply_in_tiles<const TILE: usize>(
        self,
        sums: &mut [Block],
        mut start: usize,
        difference: &Difference,
    ) -> usize {
        for tile in sums[start..].as_chunks_mut::<TILE>().0 {
            let mut registers = [i16x32::splat(self.simd, 0); TILE];
            let weights = |input: u16| &self.get(input.into())[start..][..TILE];
            for &input in &difference.set {
                for (sum, weights) in registers.iter_mut().zip(weights(input)) {
                    *sum += weights.load(self.simd);
                }
            }
            for &input in &difference.cleared {
                for (sum, weights) in registers.iter_mut().zip(weights(input)) {
                    *sum -= weights.load(self.simd);
                }
            }
            for (block, sum) in tile.iter_mut().zip(registers) {
                (block.load(self.simd) + sum).store_slice(&mut block.0);
            }
            start += TILE;
        }
        start
    }
}
