//! Finds the legal move that two squares name.

use crate::rules::board::{Bitboard, Kind, Move, MoveKind, Square};
use crate::rules::position::Position;

/// The second square of a move's coordinates.
pub(crate) fn landing_square(position: &impl Position, mv: Move) -> Square {
    if mv.kind() != MoveKind::Castle || position.is_chess960() {
        return mv.to();
    }
    // In a variant the king may stand on its target already, or be able to leap there.
    let (king, target) = (mv.from(), mv.castling_targets().0);
    let is_taken = target == king || position.is_legal(Move::new(king, target, MoveKind::Normal));
    if is_taken { mv.to() } else { target }
}

/// Never a drop, which is the only move whose two squares are the same.
pub(super) fn find(
    position: &impl Position,
    from: Square,
    to: Square,
    promotion: Option<Kind>,
) -> Option<Move> {
    let mut found = None;
    position.visit_moves(Bitboard::of(from), !Bitboard::of(from), &mut |mv| {
        let fits = mv.to() == to || landing_square(position, mv) == to;
        if fits && mv.promotion() == promotion {
            found = Some(mv);
        }
    });
    found
}
