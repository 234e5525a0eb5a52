//! Pawns: advance, structure and the race to promote.

use super::side::Camp;
use crate::rules::board::{Bitboard, Kind, Square};
use crate::rules::fairy::Tapered;

const ISOLATED: Tapered = Tapered(-8, -12);
const DOUBLED: Tapered = Tapered(-8, -22);
const GUARDED_IN_HORDE: Tapered = Tapered(12, 12);
/// Times the square of the number of pawns that a horde's file lacks of three.
const THIN_FILE: Tapered = Tapered(-18, -18);

// These three go by the pawn's rank, from its own side.
const ADVANCE: [i32; 8] = [0, 0, 0, 2, 8, 22, 45, 0];
const CONNECTED: [i32; 8] = [0, 3, 7, 8, 14, 28, 50, 0];
const PASSED: [i32; 8] = [0, 8, 10, 20, 40, 80, 125, 0];

/// By rank, and by the number of files from the edge: a pawn in the centre gains space.
const CENTRE: [[i32; 4]; 3] = [[-3, 0, 4, 8], [-4, -4, 9, 20], [-3, -2, 4, 14]];

#[inline(always)]
pub(super) fn score(own: &Camp<'_>, enemy: &Camp<'_>) -> Tapered {
    let (pawns, guarded) = (own.pieces(Kind::PAWN), own.by(Kind::PAWN));
    let connected = guarded | pawns.east() | pawns.west();
    let mut score = own.tables.piece_values(Kind::PAWN).value * pawns.count();
    for pawn in pawns {
        let path = own.tables.pawn_path(own.color, pawn);
        let (rank, file) = (usize::from(pawn.relative_to(own.color).rank()), pawn.file());
        let centre = CENTRE.get(rank.wrapping_sub(2));
        score += Tapered(centre.map_or(0, |row| row[usize::from(file.min(7 - file))]), 0);
        score += Tapered(ADVANCE[rank] / 2, ADVANCE[rank]);
        if connected.contains(pawn) {
            score += Tapered(CONNECTED[rank], CONNECTED[rank] * (rank as i32 - 1) / 4);
        } else if (path.helpers & pawns).is_empty() {
            score += ISOLATED;
        }
        let is_behind_another = (path.ahead & pawns).any() && path.ahead.count() < 7;
        if is_behind_another && (path.ahead & pawns & Bitboard::file(file)).any() {
            // A side with no king is an army of pawns, which needs its ranks.
            score += DOUBLED * u32::from(own.king.is_some());
        } else if (path.stoppers & enemy.pieces(Kind::PAWN)).is_empty() {
            score += passed_pawn(own, enemy, pawn, rank);
        }
    }
    if own.king.is_none() && own.tables.royal { score + horde(pawns, guarded) } else { score }
}

/// A side that is all pawns lives by a closed front: a piece that gets behind it eats them all.
#[inline(always)]
fn horde(pawns: Bitboard, guarded: Bitboard) -> Tapered {
    let mut score = GUARDED_IN_HORDE * (pawns & guarded).count();
    for file in 0..8 {
        score += THIN_FILE * 3_u32.saturating_sub((pawns & Bitboard::file(file)).count()).pow(2);
    }
    score
}

/// A pawn that no pawn can stop counts for more the freer its way, and the nearer its own king.
#[inline(always)]
fn passed_pawn(own: &Camp<'_>, enemy: &Camp<'_>, pawn: Square, rank: usize) -> Tapered {
    let base = PASSED[rank];
    let (steps, _) =
        own.tables.moves_and_attacks(Kind::PAWN.of(own.color), pawn, own.board.occupied());
    let freedom = match ((steps & (own.attacked | !enemy.attacked)).any(), steps.any()) {
        (true, _) => 6,
        (false, true) => 4,
        (false, false) => 3,
    };
    let front = pawn.step(own.color.forward());
    let distance = |king: Option<Square>| king.map_or(3, |it| i32::from(it.distance(front).min(5)));
    let escort = (5 * distance(enemy.king) - 2 * distance(own.king) - 6) * (rank as i32 - 2).max(0);
    Tapered(base * freedom / 8, base * freedom / 5 + escort * 3 / 2)
}
