//! Threats where captures explode. Nothing can be defended there, so only the toll counts.

use super::side::Camp;
use crate::rules::board::{Bitboard, Kind, Square, attacks};
use crate::rules::fairy::{Tapered, blast};

/// For threatening to blow up the king.
const AT_THE_KING: Tapered = Tapered(130, 130);
/// For each enemy piece beside its king: a capture of it takes the king along.
const FUSE: Tapered = Tapered(10, 14);
/// For each square beside the enemy king that is attacked, where no defender can safely stand.
const NEAR_THE_KING: Tapered = Tapered(14, 10);

/// Touching kings can be neither checked nor blown up, so a lead is hard to use.
#[inline(always)]
pub(super) fn kings_touch(one: &Camp<'_>, other: &Camp<'_>) -> bool {
    one.tables.rules.explosions && (ring(one.king) & other.pieces(Kind::KING)).any()
}

#[inline(always)]
pub(super) fn threats(own: &Camp<'_>, enemy: &Camp<'_>) -> Tapered {
    let (enemies, around_king) = (own.board.of_color(enemy.color), ring(enemy.king));
    // A king cannot capture, and nothing may be captured beside it.
    let attacked = own.attacked & !ring(own.king);
    let mut best = 0;
    for target in attacked & enemies & !around_king {
        best = best.max(toll(own, target));
    }
    Tapered(best / 4, best / 4)
        + AT_THE_KING * u32::from((attacked & enemies & around_king).any())
        + NEAR_THE_KING * (attacked & around_king).count()
        + FUSE * (enemies & around_king).count()
}

/// What a capture on `target` by the cheapest attacker gains.
#[inline(always)]
fn toll(own: &Camp<'_>, target: Square) -> i32 {
    let (tables, board) = (own.tables, own.board);
    let mut kinds = [Kind::PAWN].iter().chain(tables.piece_kinds());
    let Some(&capturer) = kinds.find(|&&kind| own.by(kind).contains(target)) else { return 0 };
    let mut gain = -tables.value_of(capturer);
    for square in blast(target, board.of_kind(Kind::PAWN)) & board.occupied() {
        let piece = board.mover(square);
        gain += tables.value_of(piece.kind()) * if piece.color() == own.color { -1 } else { 1 };
    }
    gain
}

#[inline(always)]
fn ring(king: Option<Square>) -> Bitboard {
    king.map_or(Bitboard::EMPTY, attacks::king)
}
