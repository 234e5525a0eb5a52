//! Static exchange evaluation (SEE): who gains when both sides capture on one square, cheapest first.

use super::threats::all_attackers;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, attacks};

#[inline(always)]
pub(super) fn value_of(kind: Kind) -> i32 {
    const VALUES: [i32; Kind::SLOTS] = [100, 320, 330, 500, 950, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    VALUES[kind.index()]
}

/// Whether the move wins at least `threshold`. Pins are ignored.
#[inline(always)]
pub(super) fn at_least(board: &Board, us: Color, mv: Move, threshold: i32) -> bool {
    if mv.kind() == MoveKind::Castle {
        return threshold <= 0;
    }
    let promoted = mv.promotion().map_or(0, |kind| value_of(kind) - value_of(Kind::PAWN));
    let surplus = board.victim(mv).map_or(0, value_of) + promoted - threshold;
    let at_stake = value_of(board.mover(mv.from()).kind()) + promoted;
    if surplus < 0 || surplus >= at_stake {
        return surplus >= 0;
    }
    winner_of_recaptures(board, us, mv, at_stake - surplus - 1) == us
}

/// Plays out the recaptures after `mv`. Each side in turn must capture or concede, and `swap` is
/// how far past its goal that capture would put it.
#[inline(always)]
fn winner_of_recaptures(board: &Board, us: Color, mv: Move, mut swap: i32) -> Color {
    let square = mv.to();
    let mut occupied = board.occupied() & !Bitboard::of(mv.from()) & !Bitboard::of(square);
    let mut all_attackers = all_attackers(board, square, occupied);
    let mut side = !us;
    loop {
        all_attackers &= occupied;
        let Some((kind, piece)) =
            least_valuable_attacker(board, all_attackers & board.of_color(side))
        else {
            return !side;
        };
        if kind == Kind::KING {
            return if (all_attackers & board.of_color(!side)).any() { !side } else { side };
        }
        swap = value_of(kind) - swap - 1;
        if swap < 0 {
            return side;
        }
        occupied ^= piece;
        all_attackers |= attacks::bishop(square, occupied) & board.diagonal_sliders()
            | attacks::rook(square, occupied) & board.straight_sliders();
        side = !side;
    }
}

#[inline(always)]
fn least_valuable_attacker(board: &Board, candidates: Bitboard) -> Option<(Kind, Bitboard)> {
    if candidates.is_empty() {
        return None;
    }
    Kind::STANDARD.into_iter().find_map(|kind| {
        (candidates & board.of_kind(kind)).first().map(|square| (kind, Bitboard::of(square)))
    })
}
