//! The network's inputs: one for each piece on each square, as either side sees the board.

use crate::rules::board::{Board, Color, Piece, Square};

/// Six kinds, ours and theirs, on 64 squares.
pub(crate) const INPUTS: usize = 768;

/// How one side sees the board: from its own back rank, with its king on the left half. Chess is
/// nearly symmetric both ways, so what is learned of one view serves for four.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct View {
    color: Color,
    flip: usize,
}

impl View {
    #[inline(always)]
    pub fn of(board: &Board, color: Color) -> Self {
        Self::with_king(color, board.king(color))
    }

    #[inline(always)]
    pub fn with_king(color: Color, king: Square) -> Self {
        Self { color, flip: color.choose(0, 56) | if king.file() >= 4 { 7 } else { 0 } }
    }

    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        (piece.index() ^ self.color.index()) * 64 + (square.index() ^ self.flip)
    }
}

/// Which of `buckets` output layers judges a board with this many pieces.
#[inline(always)]
pub(crate) fn bucket(pieces: u32, buckets: usize) -> usize {
    (pieces as usize - 1) * buckets / 32
}
