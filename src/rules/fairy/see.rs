//! Static exchange evaluation for any pieces.

use super::checks::{Trial, attacks_square};
use super::ending::survivors;
use super::state::{State, blast};
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square};

/// More than any exchange of pieces is worth.
const DECISIVE: i32 = 20_000;
/// What a check is worth where they are counted, unless it is the last.
const CHECK: i32 = 200;

/// Whether the move of `mover` wins at least `threshold`. Pins are ignored.
#[inline(never)]
pub(super) fn at_least(
    tables: &Tables,
    state: &State,
    mover: Piece,
    mv: Move,
    threshold: i32,
) -> bool {
    let board = &state.setup.board;
    if tables.rules.is_losing_chess() {
        // Nobody can decline a recapture, so the search has to play it out.
        return threshold <= i32::from(board.victim(mv).is_some());
    }
    let threshold = threshold - progress(tables, state, mover, mv);
    if mv.kind() == MoveKind::Castle {
        threshold <= 0
    } else if tables.rules.explosions {
        explosion_balance(tables, board, mover, mv) >= threshold
    } else {
        recaptures_at_least(tables, board, mover, mv, threshold)
    }
}

/// What a move does towards a variant's own way of winning.
#[inline(always)]
fn progress(tables: &Tables, state: &State, mover: Piece, mv: Move) -> i32 {
    if !tables.has_own_endings {
        return 0;
    }
    let (rules, us) = (&tables.rules, mover.color());
    let is_last = |kind| survivors(state, !us, kind) <= rules.extinction.count + 1;
    let exterminates = state.setup.board.victim(mv).is_some_and(|victim| {
        let mut kinds = tables.extinction_kinds.iter();
        kinds.any(|&kind| kind.is_none_or(|kind| kind == victim) && is_last(kind))
    });
    let arrives = rules.goal.regions[us.index()].contains(mv.to())
        && tables.goal_routes[us.index()].iter().any(|route| route.kind == mover.kind());
    if exterminates || arrives {
        DECISIVE
    } else if rules.check_counting && Trial::after(tables, &state.setup, mv).in_check(!us) {
        if state.checks_left[us.index()] == 1 { DECISIVE } else { CHECK }
    } else {
        0
    }
}

/// An explosion leaves nothing to recapture, so an exchange is one capture: this move, or a reply.
fn explosion_balance(tables: &Tables, board: &Board, mover: Piece, mv: Move) -> i32 {
    let us = mover.color();
    let worth = |kind| if tables.is_royal(kind) { DECISIVE } else { tables.value_of(kind) };
    let around = blast(mv.to(), board.of_kind(Kind::PAWN)) & !Bitboard::of(mv.to());
    // What `mover`, one enemy piece and their neighbours are worth to us when they all go.
    let balance = |enemy: Kind, counted: Bitboard| {
        let signed = |piece: Piece| worth(piece.kind()) * if piece.color() == us { -1 } else { 1 };
        let others = around & board.occupied() & !counted & !Bitboard::of(mv.from());
        worth(enemy) - worth(mover.kind())
            + others.into_iter().map(|square| signed(board.mover(square))).sum::<i32>()
    };
    if let Some(victim) = board.victim(mv) {
        return balance(victim, Bitboard::EMPTY);
    }
    let exchange = Exchange { tables, board, square: mv.to(), gone: Bitboard::of(mv.from()) };
    let reply = exchange.cheapest_attacker(!us);
    reply.map_or(0, |from| balance(board.mover(from).kind(), Bitboard::of(from)).min(0))
}

/// Both sides recapture cheapest first, for as long as it pays.
#[inline(always)]
fn recaptures_at_least(
    tables: &Tables,
    board: &Board,
    mover: Piece,
    mv: Move,
    threshold: i32,
) -> bool {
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
        let is_legal = !self.tables.is_royal(kind) || self.cheapest_attacker(!color).is_none();
        is_legal.then(|| self.tables.value_of(kind))
    }

    /// Asked anew each time: a piece that leaves may open a line, or take away a hopper's hurdle.
    fn cheapest_attacker(&self, color: Color) -> Option<Square> {
        let Self { tables, board, square, gone } = *self;
        let occupied = board.occupied() & !gone | Bitboard::of(square);
        let possible_attackers = tables.possible_attackers(board, color, square) & !gone;
        let cost = |&from: &Square| {
            let kind = board.mover(from).kind();
            (tables.is_royal(kind), tables.value_of(kind))
        };
        possible_attackers
            .into_iter()
            .filter(|&from| attacks_square(tables, board, from, square, occupied))
            .min_by_key(cost)
    }
}
