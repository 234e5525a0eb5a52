//! The squares that castling needs, wherever Chess960 puts the king and the rook.

use crate::rules::board::{Bitboard, Color, Move, MoveKind, Square};

/// What castling asks of the back rank, with a bit for each file.
#[derive(Clone, Copy)]
struct Needs {
    /// What the king and the rook cross or land on, except for their own squares.
    empty: u8,
    /// The king's whole way, from where it stands to where it lands.
    safe: u8,
}

/// By the files of the king and the rook.
static NEEDS: [[Needs; 8]; 8] = {
    let (mut table, mut index) = ([[Needs { empty: 0, safe: 0 }; 8]; 8], 0);
    while index < 64 {
        let (king, rook) = (index / 8, index % 8);
        let castle = Move::new(Square::at(king, 0), Square::at(rook, 0), MoveKind::Castle);
        let (king_to, rook_to) = castle.castling_targets();
        let safe = span(king, king_to.file());
        let empty = (safe | span(rook, rook_to.file())) & !(1 << king) & !(1 << rook);
        table[king as usize][rook as usize] = Needs { empty, safe };
        index += 1;
    }
    table
};

/// Whether no piece and no attack stands in the way of castling.
#[inline(always)]
pub(super) fn way_is_clear(us: Color, castle: Move, occupied: Bitboard, danger: Bitboard) -> bool {
    let needs = NEEDS[usize::from(castle.from().file())][usize::from(castle.to().file())];
    let back_rank = |squares: Bitboard| (squares.0 >> us.choose(0, 56)) as u8;
    needs.empty & back_rank(occupied) | needs.safe & back_rank(danger) == 0
}

/// Two files and those between them.
const fn span(one: u8, other: u8) -> u8 {
    let (low, high) = if one < other { (one, other) } else { (other, one) };
    (u8::MAX << low) & (u8::MAX >> (7 - high))
}
