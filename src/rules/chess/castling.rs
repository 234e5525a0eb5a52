//! The squares that castling needs, wherever Chess960 puts the king and the rook.

use crate::rules::board::{Bitboard, Color, Move, MoveKind, Square};

/// What castling asks of the back rank, with a bit for each file.
#[derive(Clone, Copy)]
struct Path {
    /// What the king and the rook cross or land on, except for their own squares.
    empty: u8,
    /// The king's whole way, from where it stands to where it lands.
    safe: u8,
}

/// By the files of the king and the rook.
static PATHS: [[Path; 8]; 8] = {
    let (mut table, mut index) = ([[Path { empty: 0, safe: 0 }; 8]; 8], 0);
    while index < 64 {
        let (king, rook) = (index / 8, index % 8);
        let castle = Move::new(Square::at(king, 0), Square::at(rook, 0), MoveKind::Castle);
        let (king_to, rook_to) = castle.castling_targets();
        let safe = span(king, king_to.file());
        let empty = (safe | span(rook, rook_to.file())) & !(1 << king) & !(1 << rook);
        table[king as usize][rook as usize] = Path { empty, safe };
        index += 1;
    }
    table
};

/// Whether no piece and no attack stands in the way of castling.
#[inline(always)]
pub(super) fn path_is_clear(
    us: Color,
    castle: Move,
    occupied: Bitboard,
    king_danger: Bitboard,
) -> bool {
    let path = PATHS[usize::from(castle.from().file())][usize::from(castle.to().file())];
    let back_rank = |squares: Bitboard| (squares.0 >> us.choose(0, 56)) as u8;
    path.empty & back_rank(occupied) | path.safe & back_rank(king_danger) == 0
}

/// Two files and those between them.
const fn span(one: u8, other: u8) -> u8 {
    let (low, high) = if one < other { (one, other) } else { (other, one) };
    (u8::MAX << low) & (u8::MAX >> (7 - high))
}
