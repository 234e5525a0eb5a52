//! One training position, packed into a cache line.

use std::hint::select_unpredictable;

use super::model::Row;
use crate::engine::eval::attack_inputs::{self, Inputs};
use crate::engine::eval::features::{Counters, FeatureSet, PAIR_OF_PLANES};
use crate::rules::board::{Bitboard, Board, Color, Kind};
use crate::rules::position::Position;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    occupied: Bitboard,
    /// The pieces of the side that is not to move.
    theirs: Bitboard,
    /// Four bits for the kind on each occupied square, from a1 on.
    kinds: [u64; 4],
    /// Of the side to move and of the other, as are the views.
    counters: [Counters; 2],
    turns: [u8; 2],
    /// The pair of planes that the counters have.
    counters_pair: u8,
    /// The mover's points in the game, doubled.
    pub half_points: u8,
    /// The expected points that the network should learn, in parts of `u16::MAX`.
    target: u16,
}

impl Sample {
    pub fn new(
        features: &FeatureSet,
        position: &impl Position,
        target: f32,
        winner: Option<Color>,
    ) -> Self {
        let (board, mover) = (position.board(), position.side_to_move());
        let mut kinds = [0; 4];
        for (index, (_, piece)) in board.iter().enumerate() {
            kinds[index / 16] |= (piece.kind().index() as u64) << (index % 16 * 4);
        }
        Self {
            occupied: board.occupied(),
            theirs: board.of_color(!mover),
            kinds,
            counters: [mover, !mover].map(|color| Counters::of(position, color)),
            turns: [mover, !mover].map(|color| features.view(board, color).turn as u8),
            counters_pair: features.kinds as u8,
            half_points: winner.map_or(1, |winner| 2 * u8::from(winner == mover)),
            target: (target * f32::from(u16::MAX)).round() as u16,
        }
    }

    #[inline(always)]
    pub fn piece_count(&self) -> u32 {
        self.occupied.count()
    }

    #[inline(always)]
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    #[inline(always)]
    fn kind(&self, index: usize) -> usize {
        (self.kinds[index / 16 % 4] >> (index % 16 * 4)) as usize & 15
    }

    /// Appends the attack inputs of a position of chess.
    #[inline(always)]
    pub fn push_attack_inputs(&self, rows: &mut Vec<[Row; 2]>) {
        // Only Black's view is upside down.
        let (mut board, us) =
            (Board::EMPTY, if self.turns[0] < 8 { Color::White } else { Color::Black });
        for (index, square) in self.occupied.into_iter().enumerate() {
            let color = select_unpredictable(self.theirs.contains(square), !us, us);
            board.put(square, Kind::from_index(self.kind(index)).of(color));
        }
        attack_inputs::find(&board, us, rows);
    }

    /// Appends each input that is set, in the mover's view and in the other.
    #[inline(always)]
    pub fn push_inputs(&self, rows: &mut Vec<[Row; 2]>) {
        let both = |own: usize, turns: [u8; 2]| {
            [Row::new(own ^ usize::from(turns[0])), Row::new(own ^ 64 ^ usize::from(turns[1]))]
        };
        for (index, square) in self.occupied.into_iter().enumerate() {
            let plane =
                PAIR_OF_PLANES * self.kind(index) + 64 * usize::from(self.theirs.contains(square));
            rows.push(both(plane + square.index(), self.turns));
        }
        for side in 0..2 {
            let plane = PAIR_OF_PLANES * usize::from(self.counters_pair) + 64 * side;
            for square in self.counters[side].plane() {
                rows.push(both(plane + square.index(), [0; 2]));
            }
        }
    }
}

impl Inputs for Vec<[Row; 2]> {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        self.push([Row::new(2 * input), Row::new(2 * input + 1)]);
    }
}

#[inline(always)]
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
