//! The king: sheltered while there is an attack to fear, and active afterwards.

use super::side::Camp;
use crate::rules::board::{Bitboard, Kind, Square};
use crate::rules::fairy::Tapered;

/// By file, while the king stays near its first rank.
const HOME: [i32; 8] = [20, 38, 18, -14, -4, -6, 38, 22];
const RANK_FROM_HOME: i32 = -22;

/// By how many ranks ahead of the king a file's nearest pawn stands; the last is for none near.
const SHELTER: [i32; 4] = [4, 16, 6, -14];

// Signs of danger that only variants have.
/// For each piece in the enemy's hand, and for each weak square that it could use.
const IN_HAND: u32 = 12;
const WEAK_TO_DROPS: u32 = 5;
/// Where every exchange brings new attackers.
const RECYCLED: i32 = 50;
/// Where a check need not lead to mate.
const COUNTED_CHECKS: i32 = 80;
/// And there, for each square on an open line to the king.
const OPEN_LINE: i32 = 10;

/// From 0 for the four central squares to 6 for the corners.
#[inline(always)]
pub(super) fn centre_distance(square: Square) -> i32 {
    let outward = |line: u8| i32::from(line.max(7 - line)) - 4;
    outward(square.file()) + outward(square.rank())
}

#[inline(always)]
pub(super) fn score(own: &Camp<'_>, enemy: &Camp<'_>) -> Tapered {
    let Some(king) = own.king.filter(|_| own.tables.rules.checking) else {
        return Tapered::default();
    };
    let rank = i32::from(king.relative_to(own.color).rank());
    let shelter = shelter(own, king);
    let home = HOME[usize::from(king.file())] + RANK_FROM_HOME * rank.min(4);
    let danger = (danger(own, enemy, king) - shelter / 2).clamp(0, 700);
    let activity = 5 * rank.min(4) - 9 * centre_distance(king);
    Tapered(home + shelter - danger * danger / 512, activity - danger / 8)
}

#[inline(always)]
fn shelter(own: &Camp<'_>, king: Square) -> i32 {
    let mut row = Bitboard::of(Square::at(king.file().clamp(1, 6), king.rank()));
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
fn danger(own: &Camp<'_>, enemy: &Camp<'_>, king: Square) -> i32 {
    let (tables, board) = (own.tables, own.board);
    let defended = own.attacked_twice | own.attacked & !own.by(Kind::KING);
    let weak = enemy.attacked & !defended;
    let safe = !board.of_color(enemy.color) & (!own.attacked | weak & enemy.attacked_twice);
    // Black's moves are White's turned round, so our piece on the king's square would reach just
    // the squares from which theirs gives check.
    let checks_by = |kind: Kind| tables.attacks(kind.of(own.color), king, board.occupied());
    let (mut checks, mut heaviest) = (0, 0);
    for &kind in tables.piece_kinds().iter().filter(|&&kind| enemy.pieces(kind).any()) {
        checks += check_threat(checks_by(kind) & enemy.by(kind), safe);
        heaviest = tables.value_of(kind);
    }
    let mut pressure = 7 * enemy.king_attackers * enemy.king_attackers
        + 8 * enemy.king_attacks
        + 24 * (weak & own.king_zone).count();
    for (kind, count) in enemy.pocket.iter().filter(|_| tables.rules.drops.allowed) {
        // A dropped piece has not left the ranks of its defenders, so one of them is enough.
        checks += check_threat(checks_by(kind) & !board.occupied(), !own.attacked | weak);
        pressure += (IN_HAND + WEAK_TO_DROPS * (weak & own.king_zone).count()) * count.min(2);
    }
    if let Some(left) = enemy.checks_left {
        let open_lines = checks_by(Kind::QUEEN) & !board.of_color(own.color);
        let exposure = checks + pressure as i32 / 2 + OPEN_LINE * open_lines.count() as i32;
        checks += COUNTED_CHECKS + exposure * 2 / left.max(1);
    }
    match tables.rules.drops.captures_to_hand {
        true => pressure as i32 + checks + RECYCLED,
        false => pressure as i32 + checks + (heaviest.min(1300) - 950) / 5,
    }
}

#[inline(always)]
fn check_threat(squares: Bitboard, safe: Bitboard) -> i32 {
    if (squares & safe).any() { 85 } else { 14 * i32::from(squares.any()) }
}
