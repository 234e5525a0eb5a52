//! The NNUE accumulators of a variant. There a move may change any number of inputs, so each
//! accumulator remembers the planes that it was last used for, and takes in only the difference.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::features::{Counters, PAIR_OF_PLANES};
use super::network::{Block, Network};
use crate::rules::board::{Bitboard, Color, Kind, Square};
use crate::rules::position::Position;

#[derive(Clone)]
struct Accumulator {
    sums: Vec<Block>,
    /// White's and Black's planes, for each kind and last for the counters.
    planes: Vec<[Bitboard; 2]>,
}

pub(super) struct VariantAccumulators {
    network: Arc<Network>,
    /// For each side, its plain view and its mirrored one.
    views: Vec<Accumulator>,
    level: Level,
}

impl VariantAccumulators {
    pub fn new(network: Arc<Network>, level: Level) -> Self {
        let planes = vec![[Bitboard::EMPTY; 2]; network.features.kinds + 1];
        let views = vec![Accumulator { sums: network.biases().to_vec(), planes }; 4];
        Self { network, views, level }
    }

    pub fn evaluate(&mut self, position: &impl Position) -> i32 {
        dispatch!(self.level, simd => self.evaluate_with(simd, position))
    }

    #[inline(always)]
    fn evaluate_with<S: Simd>(&mut self, simd: S, position: &impl Position) -> i32 {
        let (us, mut used) = (position.side_to_move(), [0; 2]);
        let counters =
            [Color::White, Color::Black].map(|color| Counters::of(position, color).plane());
        for (used, color) in used.iter_mut().zip([us, !us]) {
            *used = self.update(simd, position, counters, color);
        }
        let sums = [&self.views[used[0]].sums[..], &self.views[used[1]].sums[..]];
        self.network.output(simd, sums, position.board(), position.side_to_move())
    }

    /// Brings the accumulator of `color`'s view up to date, and returns its index.
    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        position: &impl Position,
        counters: [Bitboard; 2],
        color: Color,
    ) -> usize {
        let (network, board) = (&*self.network, position.board());
        let (view, kinds) = (network.features.view(board, color), network.features.kinds);
        let index = 2 * color.index() + usize::from(view.is_mirrored());
        let Accumulator { sums, planes } = &mut self.views[index];
        for (pair, planes) in planes.iter_mut().enumerate() {
            for owner in Color::ALL {
                let (now, turn) = if pair < kinds {
                    (board.pieces(owner, Kind::from_index(pair)), view.turn)
                } else {
                    (counters[owner.index()], 0)
                };
                let before = std::mem::replace(&mut planes[owner.index()], now);
                let first = PAIR_OF_PLANES * pair + 64 * usize::from(owner != color);
                let row = |square: Square| network.row(first + (square.index() ^ turn));
                for square in now ^ before {
                    let is_new = now.contains(square);
                    for (sum, weights) in sums.iter_mut().zip(row(square)) {
                        let (old, weights) = (sum.load(simd), weights.load(simd));
                        if is_new { old + weights } else { old - weights }.store_slice(&mut sum.0);
                    }
                }
            }
        }
        index
    }
}
