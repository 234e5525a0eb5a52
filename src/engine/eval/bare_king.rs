//! Mating a bare king. Every such position is won alike, so games teach a network little about
//! making progress in them.

use crate::rules::board::{Bitboard, Board, Color, Kind, Square};

/// More than a network gives for any ending that is still in doubt.
pub(crate) const KNOWN_WIN: i32 = 6000;

/// The score if one side has only its king and the other can force mate.
#[inline(always)]
pub(super) fn evaluate(board: &Board, us: Color) -> Option<i32> {
    let loser = Color::ALL.into_iter().find(|&color| !board.of_color(color).several())?;
    let score = progress(board, !loser)?;
    Some(if us == loser { -score } else { score })
}

fn progress(board: &Board, winner: Color) -> Option<i32> {
    let count = |kind| board.of_kind(kind).count() as i32;
    let (king, loser_king) = (board.king(winner), board.king(!winner));
    let bishops = board.of_kind(Kind::BISHOP);
    let (dark, light) = ((bishops & Bitboard::DARK).any(), (bishops & !Bitboard::DARK).any());
    let cornering = if count(Kind::QUEEN) + count(Kind::ROOK) > 0 || (dark && light) {
        30 * off_centre(loser_king)
    } else if bishops.any() && count(Kind::KNIGHT) > 0 {
        // Bishop and knight mate only in a corner of the bishop's colour.
        let file = if dark { loser_king.file() } else { 7 - loser_king.file() };
        10 * off_centre(loser_king) + 70 * i32::from((file + loser_king.rank()).abs_diff(7))
    } else {
        return None;
    };
    let minors = count(Kind::KNIGHT) + count(Kind::BISHOP);
    let material =
        100 * (count(Kind::PAWN) + 3 * minors + 7 * count(Kind::ROOK) + 11 * count(Kind::QUEEN));
    Some(KNOWN_WIN + material.min(KNOWN_WIN) + cornering - 12 * gap(king, loser_king))
}

/// The files plus the ranks between two squares, up to 14.
pub(super) fn gap(one: Square, other: Square) -> i32 {
    i32::from(one.file().abs_diff(other.file()) + one.rank().abs_diff(other.rank()))
}

/// From 0 on the four central squares to 6 in a corner.
pub(super) fn off_centre(square: Square) -> i32 {
    let distance = |line: u8| i32::from(line.max(7 - line) - 4);
    distance(square.file()) + distance(square.rank())
}
