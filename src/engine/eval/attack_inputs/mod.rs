//! The network's attack inputs: mobility, tactics, king safety, pawn structure and material. Each
//! depends on many squares at once, so a small network would need a great many games to learn it from
//! the pieces alone. They are found afresh for each position, and feed only the first 32 neurons.

mod numbering;
mod pawns;
mod retired;
mod side;
mod tactics;
#[cfg(test)]
mod tests;

#[cfg(feature = "cli")]
pub(crate) use numbering::meanings;
pub(crate) use numbering::{ATTACK_INPUTS, Inputs};
use numbering::{PAWNS, PIECES};
use side::{Side, count};

use crate::rules::board::{Board, Color, Kind};

#[inline(always)]
pub(crate) fn find(board: &Board, us: Color, with_retired: bool, inputs: &mut impl Inputs) {
    let (mut ours, mut theirs) = (Side::new(board, us, true), Side::new(board, !us, false));
    material(&ours, &theirs, inputs);
    ours.mobility(&theirs, inputs);
    theirs.mobility(&ours, inputs);
    let (ours, theirs) = (&ours, &theirs);
    against(ours, theirs, inputs);
    against(theirs, ours, inputs);
    if with_retired {
        ours.retired_inputs(theirs, inputs);
        theirs.retired_inputs(ours, inputs);
    }
}

#[inline(always)]
fn against(side: &Side, enemy: &Side, inputs: &mut impl Inputs) {
    side.threats(enemy, inputs);
    side.king_attack(enemy, inputs);
    side.forks(enemy, inputs);
    side.x_rays(enemy, inputs);
    side.pawn_structure(enemy, inputs);
}

/// What a piece or a pawn is worth depends on what else is left: both sides' queens, rooks and minor
/// pieces make one input, and their pawns another.
#[inline(always)]
fn material(ours: &Side, theirs: &Side, inputs: &mut impl Inputs) {
    let pieces = |side: &Side| {
        let minors = side.pieces(Kind::KNIGHT) | side.pieces(Kind::BISHOP);
        [count(side.pieces(Kind::QUEEN), 1), count(side.pieces(Kind::ROOK), 2), count(minors, 4)]
    };
    inputs.set(PIECES.input(bytemuck::cast([pieces(ours), pieces(theirs)])));
    inputs.set(PAWNS.input([count(ours.pawns, 8), count(theirs.pawns, 8)]));
}
