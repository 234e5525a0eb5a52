//! One training position, packed so that many millions fit in memory.

use super::model::Row;
use crate::engine::eval::features::View;
use crate::rules::board::{Bitboard, Color, Kind, Square};
use crate::rules::chess::Chess;
use crate::rules::position::Position;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    occupied: Bitboard,
    /// Four bits for the piece on each occupied square, from a1 on.
    pieces: [u64; 2],
    /// The king of the side to move, and the other.
    kings: [Square; 2],
    mover: Color,
    /// The mover's points in the game, doubled.
    pub half_points: u8,
    /// The expected points that the network should learn, in parts of `u16::MAX`.
    target: u16,
}

impl Sample {
    pub fn new(position: &Chess, target: f32, winner: Option<Color>) -> Self {
        let (board, mover) = (position.board(), position.side_to_move());
        let mut pieces = [0; 2];
        for (index, (_, piece)) in board.iter().enumerate() {
            pieces[index / 16] |= (piece.index() as u64) << (index % 16 * 4);
        }
        let half_points = winner.map_or(1, |winner| 2 * u8::from(winner == mover));
        Self {
            occupied: board.occupied(),
            pieces,
            kings: [board.king(mover), board.king(!mover)],
            mover,
            half_points,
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
    pub fn inputs(&self) -> Inputs {
        let mut rows = [[Row::new(0); 2]; 32];
        let views = [
            View::with_king(self.mover, self.kings[0]),
            View::with_king(!self.mover, self.kings[1]),
        ];
        for (index, square) in self.occupied.into_iter().enumerate() {
            let code = (self.pieces[index / 16 % 2] >> (index % 16 * 4)) as usize & 15;
            let piece = Kind::from_index(code / 2).of(Color::ALL[code % 2]);
            let offset = |view: View| Row::new(view.input(piece, square));
            rows[index % 32] = [offset(views[0]), offset(views[1])];
        }
        Inputs { rows, count: self.piece_count() as usize }
    }
}

/// Each piece's input in the mover's view and in the other.
pub(super) struct Inputs {
    rows: [[Row; 2]; 32],
    count: usize,
}

impl Inputs {
    #[inline(always)]
    pub fn rows(&self) -> &[[Row; 2]] {
        &self.rows[..self.count]
    }
}

#[inline(always)]
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
