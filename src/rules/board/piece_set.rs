//! The attacks of many pieces, found piece by piece. `kogge_stone` finds the same with vectors.

use super::attacks;
use super::bitboard::Bitboard;
use super::piece::{Color, Kind};
use super::placement::Board;
use super::square::Square;

/// The knights, bishops, rooks and queens that stand on some of the squares of a board.
#[derive(Clone, Copy)]
pub(crate) struct PieceSet<'a> {
    pub board: &'a Board,
    pub squares: Bitboard,
}

impl PieceSet<'_> {
    /// Visits each piece with the squares that it attacks. A queen comes once as a bishop and once
    /// as a rook.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Square, Bitboard)) {
        let (board, occupied) = (self.board, self.board.occupied());
        for from in self.squares & board.of_kind(Kind::KNIGHT) {
            visit(from, attacks::knight(from));
        }
        for from in self.squares & board.diagonal_sliders() {
            visit(from, attacks::bishop(from, occupied));
        }
        for from in self.squares & board.straight_sliders() {
            visit(from, attacks::rook(from, occupied));
        }
    }
}

/// Every square that `side` attacks.
#[inline(always)]
pub(crate) fn attack_map(board: &Board, side: Color) -> Bitboard {
    let mut map =
        attacks::pawns(side, board.pieces(side, Kind::PAWN)) | attacks::king(board.king(side));
    PieceSet { board, squares: board.of_color(side) }.for_each(|_, attacked| map |= attacked);
    map
}
