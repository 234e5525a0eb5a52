//! The king: sheltered while there is an attack to fear, and active afterwards.

use super::side::Side;
use crate::rules::board::{Bitboard, Kind, Square};
use crate::rules::fairy::Tapered;

/// By file, while the king stays near its first rank.
const HOME: [i32; 8] = [20, 38, 18, -14, -4, -6, 38, 22];
const RANK_FROM_HOME: i32 = -22;

/// By how many ranks ahead of the king a file's nearest pawn stands; the last is for none near.
const SHELTER: [i32; 4] = [4, 16, 6, -14];

/// From 0 for the four central squares to 6 for the corners.
#[inline(always)]
pub(super) fn centre_distance(square: Square) -> i32 {
    let outward = |line: u8| i32::from(line.max(7 - line)) - 4;
    outward(square.file()) + outward(square.rank())
}

#[inline(always)]
pub(super) fn score(own: &Side<'_>, enemy: &Side<'_>) -> Tapered {
    let rank = i32::from(own.king.relative_to(own.color).rank());
    let shelter = shelter(own);
    let home = HOME[usize::from(own.king.file())] + RANK_FROM_HOME * rank.min(4);
    let danger = (danger(own, enemy) - shelter / 2).clamp(0, 700);
    let activity = 5 * rank.min(4) - 9 * centre_distance(own.king);
    Tapered(home + shelter - danger * danger / 512, activity - danger / 8)
}

#[inline(always)]
fn shelter(own: &Side<'_>) -> i32 {
    let mut row = Bitboard::of(Square::at(own.king.file().clamp(1, 6), own.king.rank()));
    row |= row.east() | row.west();
    let (mut score, mut covered) = (0, 0);
    for bonus in &SHELTER[..3] {
        let pawns = row & own.pieces(Kind::PAWN);
        score += bonus * pawns.count() as i32;
        covered += pawns.count() as i32;
        row = (row ^ pawns).forward(own.color);
    }
    score + SHELTER[3] * (3 - covered)
}

/// Grows with each sign of an attack. Several signs together are far worse than their sum, so the
/// score takes its square.
#[inline(always)]
fn danger(own: &Side<'_>, enemy: &Side<'_>) -> i32 {
    let (tables, board) = (own.tables, own.board);
    let defended = own.attacked_twice | own.attacked & !own.by(Kind::KING);
    let weak = enemy.attacked & !defended;
    let safe = !board.of_color(enemy.color) & (!own.attacked | weak & enemy.attacked_twice);
    let (mut checks, mut heaviest) = (0, 0);
    for &kind in tables.piece_kinds().iter().filter(|&&kind| enemy.pieces(kind).any()) {
        // Black's moves are White's turned round, so our piece on the king's square would reach
        // just the squares from which theirs gives check.
        let checking =
            tables.attacks(kind.of(own.color), own.king, board.occupied()) & enemy.by(kind);
        checks += if (checking & safe).any() { 85 } else { 14 * i32::from(checking.any()) };
        heaviest = tables.value_of(kind);
    }
    let pressure = 7 * enemy.king_attackers * enemy.king_attackers
        + 8 * enemy.king_attacks
        + 24 * (weak & own.king_zone).count();
    pressure as i32 + checks + (heaviest.min(1300) - 950) / 5
}
