//! One training position, packed into a cache line.

use std::hint::select_unpredictable;

use super::model::Row;
use crate::engine::eval::attack_inputs::{self, Inputs};
use crate::engine::eval::features::{Counters, FeatureSet, View};
use crate::engine::eval::pawn_pairs::Pawns;
use crate::rules::board::{Bitboard, Board, Color, Kind};
use crate::rules::position::Position;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    occupied: Bitboard,
    black: Bitboard,
    /// Four bits for the kind on each occupied square, from a1 on.
    kinds: [u64; 4],
    /// White's and Black's.
    counters: [Counters; 2],
    mover: Color,
    /// The mover's points in the game, doubled.
    pub half_points: u8,
    /// The expected points that the network should learn, in parts of `u16::MAX`.
    target: u16,
}

impl Sample {
    pub fn new(position: &impl Position, target: f32, winner: Option<Color>) -> Self {
        let (board, mover) = (position.board(), position.side_to_move());
        let mut kinds = [0; 4];
        for (index, (_, piece)) in board.iter().enumerate() {
            kinds[index / 16] |= (piece.kind().index() as u64) << (index % 16 * 4);
        }
        Self {
            occupied: board.occupied(),
            black: board.of_color(Color::Black),
            kinds,
            counters: Color::ALL.map(|color| Counters::of(position, color)),
            mover,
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
    pub fn board(&self) -> Board {
        let mut board = Board::EMPTY;
        for (index, square) in self.occupied.into_iter().enumerate() {
            let kind = (self.kinds[index / 16 % 4] >> (index % 16 * 4)) as usize & 15;
            let color =
                select_unpredictable(self.black.contains(square), Color::Black, Color::White);
            board.put(square, Kind::from_index(kind).of(color));
        }
        board
    }

    /// Appends the attack inputs of a position of chess.
    #[inline(always)]
    pub fn push_attack_inputs(&self, board: &Board, rows: &mut Vec<[Row; 2]>) {
        attack_inputs::find(board, self.mover, false, rows);
    }

    /// Appends the inputs of the pieces and counters, in the mover's view and in the other.
    #[inline(always)]
    pub fn push_inputs(&self, features: &FeatureSet, board: &Board, rows: &mut Vec<[Row; 2]>) {
        let views =
            [self.mover, !self.mover].map(|color| features.view(features.extras(), board, color));
        for (square, piece) in board.iter() {
            rows.push(views.map(|view| Row::new(view.input(piece, square))));
        }
        for owner in Color::ALL {
            for square in self.counters[owner.index()].plane() {
                rows.push(views.map(|view| Row::new(features.counter(view, owner, square))));
            }
        }
    }

    #[inline(always)]
    pub fn push_pawn_pairs(&self, board: &Board, rows: &mut Vec<[Row; 2]>) {
        let [ours, theirs] =
            [self.mover, !self.mover].map(|color| View::of_chess(color, board.king(color), false));
        let (pawns, none, first) = (Pawns::of(board), Pawns::default(), rows.len());
        pawns.for_each_pair_not_in(none, ours, |pair| rows.push([Row::new(pair); 2]));
        let mut places = rows[first..].iter_mut();
        pawns.for_each_pair_not_in(none, theirs, |pair| {
            places.next().into_iter().for_each(|it| it[1] = Row::new(pair))
        });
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
