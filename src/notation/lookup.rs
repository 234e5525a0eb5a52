//! Finds the legal move that two squares name.

use crate::board::{Bitboard, Kind, Move, MoveKind, Square};
use crate::position::Position;

/// The second square of a move's coordinates.
pub(crate) fn landing_square(position: &impl Position, mv: Move) -> Square {
    let names_king_target = mv.kind() == MoveKind::Castle && !position.is_chess960();
    if names_king_target { mv.castling_targets().0 } else { mv.to() }
}

pub(super) fn find(
    position: &impl Position,
    from: Square,
    to: Square,
    promotion: Option<Kind>,
) -> Option<Move> {
    let mut found = None;
    position.visit_moves(Bitboard::of(from), Bitboard::FULL, &mut |mv| {
        // Where a king can also leap to its castling square, the plain move has the plain name.
        let fits = mv.to() == to || (found.is_none() && landing_square(position, mv) == to);
        if fits && mv.promotion() == promotion {
            found = Some(mv);
        }
    });
    found
}
