//! One training position, packed so that many millions fit in memory.

use crate::engine::eval::features::View;
use crate::engine::eval::network::SCORE_SCALE;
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
    score: i16,
}

impl Sample {
    pub fn new(position: &Chess, score: i16, winner: Option<Color>) -> Self {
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
            score,
        }
    }

    #[inline(always)]
    pub fn piece_count(&self) -> u32 {
        self.occupied.count()
    }

    /// The expected points that the network should learn: the search's, blended with the game's.
    #[inline(always)]
    pub fn target(&self, result_share: f32) -> f32 {
        let searched = sigmoid(f32::from(self.score) / SCORE_SCALE as f32);
        searched + result_share * (f32::from(self.half_points) / 2.0 - searched)
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let mut rows = [[0; 2]; 32];
        let views = [
            View::with_king(self.mover, self.kings[0]),
            View::with_king(!self.mover, self.kings[1]),
        ];
        for (index, square) in self.occupied.into_iter().enumerate() {
            let code = (self.pieces[index / 16 % 2] >> (index % 16 * 4)) as usize & 15;
            let piece = Kind::from_index(code / 2).of(Color::ALL[code % 2]);
            rows[index % 32] =
                [views[0].input(piece, square) as u16, views[1].input(piece, square) as u16];
        }
        Inputs { rows, count: self.piece_count() as usize }
    }
}

/// Each piece's input in the mover's view and in the other.
pub(super) struct Inputs {
    rows: [[u16; 2]; 32],
    count: usize,
}

impl Inputs {
    #[inline(always)]
    pub fn rows(&self) -> &[[u16; 2]] {
        &self.rows[..self.count]
    }
}

#[inline(always)]
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
