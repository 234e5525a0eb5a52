//! Words for the rules that only the starting position states.

use crate::rules::board::{Color, Kind};
use crate::rules::fairy::{Blueprint, Role};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

pub(super) fn sentences(start: &AnyPosition, blueprint: &Blueprint) -> Vec<String> {
    let kingless = Color::ALL.map(|side| kingless(start, blueprint, side));
    checks(start).into_iter().chain(kingless.into_iter().flatten()).collect()
}

fn checks(start: &AnyPosition) -> Option<String> {
    let [white, black] = [start.checks_left(Color::White)?, start.checks_left(Color::Black)?];
    let checks = if white == 1 { "check" } else { "checks" };
    let rule = if white == black {
        format!("A side also wins by giving {white} {checks}.")
    } else {
        format!("White also wins by giving {white} {checks}, and Black by giving {black}.")
    };
    Some(format!("{rule} A double check counts as one."))
}

/// An army that has no king, in a game where the other one has.
fn kingless(start: &AnyPosition, blueprint: &Blueprint, side: Color) -> Option<String> {
    let board = start.board();
    let king = blueprint.pieces.iter().find(|piece| piece.role == Role::King)?;
    let kings = board.of_kind(start.kind_of(king.letter)?);
    let army = board.of_color(side);
    let men = if army == board.pieces(side, Kind::PAWN) { "pawns" } else { "pieces" };
    (kings.any() && (kings & army).is_empty()).then(|| {
        let (count, other) = (army.count(), !side);
        format!("{side} has {count} {men} and no king, so only {other} can be checked and mated.")
    })
}
