//! What attacks a square.

use super::pattern::Influence;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Square};

/// Whether the piece on `from` attacks `target` when the squares `occupied` are.
#[inline(always)]
pub(super) fn attacks_square(
    tables: &Tables,
    board: &Board,
    from: Square,
    target: Square,
    occupied: Bitboard,
) -> bool {
    tables.attacks(board.mover(from), from, occupied).contains(target)
}

/// Whether a piece of `victim` could be captured on `square`.
pub(super) fn is_attacked(tables: &Tables, board: &Board, victim: Color, square: Square) -> bool {
    let occupied = board.occupied() | Bitboard::of(square);
    let mut possible_attackers = tables.possible_attackers(board, !victim, square).into_iter();
    possible_attackers.any(|from| attacks_square(tables, board, from, square, occupied))
}

/// Whether a king is in check, and which moves could change that.
pub(super) struct CheckInfo {
    pub in_check: bool,
    /// A move from one of these squares could.
    pub departures: Bitboard,
    /// So could a move to one of these.
    pub arrivals: Bitboard,
}

impl CheckInfo {
    #[inline(always)]
    pub fn new(tables: &Tables, board: &Board, us: Color) -> Self {
        let king = board.king(us);
        let possible_attackers = tables.possible_attackers(board, !us, king);
        let (mut influence, mut in_check) = (Influence::default(), false);
        for from in possible_attackers {
            tables.capture_pattern(board.mover(from)).add_influence(from, king, &mut influence);
            in_check |= attacks_square(tables, board, from, king, board.occupied());
        }
        Self {
            in_check,
            departures: influence.paths | Bitboard::of(king),
            arrivals: if in_check {
                influence.paths | possible_attackers
            } else {
                influence.hurdles
            },
        }
    }
}
