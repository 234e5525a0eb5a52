//! The evaluation of variants, derived from how their pieces move.

use crate::fairy::Fairy;
use crate::position::{Position, Rules};

/// The score for the side to move, with a pawn near 100.
pub(crate) fn evaluate(position: &Fairy) -> i32 {
    let sign = |color| if color == position.side_to_move() { 1 } else { -1 };
    position
        .board()
        .iter()
        .map(|(_, piece)| sign(piece.color()) * position.value_of(piece.kind()))
        .sum()
}
