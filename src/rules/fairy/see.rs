//! Static exchange evaluation for any pieces.

use super::checks::attacks_square;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Square};

/// Whether the move wins at least `threshold` if both sides recapture cheapest first, for as long
/// as it pays. Pins are ignored.
#[inline(never)]
pub(super) fn at_least(tables: &Tables, board: &Board, mv: Move, threshold: i32) -> bool {
    if mv.kind() == MoveKind::Castle {
        return threshold <= 0;
    }
    let mover = board.mover(mv.from());
    let mut at_stake = tables.value_of(mv.promotion().unwrap_or(mover.kind()));
    let taken = board.victim(mv).map_or(0, |kind| tables.value_of(kind));
    let mut surplus = taken + at_stake - tables.value_of(mover.kind()) - threshold;
    let mut exchange = Exchange { tables, board, square: mv.to(), gone: Bitboard::of(mv.from()) };
    // Their turn, then ours. A side that has reached its goal stops capturing.
    while (0..at_stake).contains(&surplus) {
        let Some(theirs) = exchange.recapture(!mover.color()) else { return true };
        let Some(ours) = exchange.recapture(mover.color()) else { return false };
        surplus += theirs - at_stake;
        at_stake = ours;
    }
    surplus >= 0
}

struct Exchange<'a> {
    tables: &'a Tables,
    board: &'a Board,
    square: Square,
    /// The pieces that have captured already.
    gone: Bitboard,
}

impl Exchange<'_> {
    /// Captures with `color`'s cheapest attacker, and returns its value.
    fn recapture(&mut self, color: Color) -> Option<i32> {
        let from = self.cheapest_attacker(color)?;
        let kind = self.board.mover(from).kind();
        self.gone |= Bitboard::of(from);
        let is_legal = kind != Kind::KING || self.cheapest_attacker(!color).is_none();
        is_legal.then(|| self.tables.value_of(kind))
    }

    /// Asked anew each time: a piece that leaves may open a line, or take away a hopper's hurdle.
    fn cheapest_attacker(&self, color: Color) -> Option<Square> {
        let Self { tables, board, square, gone } = *self;
        let occupied = board.occupied() & !gone | Bitboard::of(square);
        let possible_attackers = tables.possible_attackers(board, color, square) & !gone;
        let cost = |&from: &Square| {
            let kind = board.mover(from).kind();
            (kind == Kind::KING, tables.value_of(kind))
        };
        possible_attackers
            .into_iter()
            .filter(|&from| attacks_square(tables, board, from, square, occupied))
            .min_by_key(cost)
    }
}
