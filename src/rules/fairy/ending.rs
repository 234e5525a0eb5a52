//! The rules by which a variant's game ends.

use super::checks::Trial;
use super::state::State;
use super::tables::Tables;
use crate::rules::board::{Bitboard, Board, Color, Kind};
use crate::rules::position::{EndRule, GameEnd, GameValue};

/// The end of the game by any rule but mate and stalemate.
#[inline(always)]
pub(super) fn variant_end(tables: &Tables, state: &State) -> Option<GameEnd> {
    if !tables.has_own_endings {
        return None;
    }
    let (rules, board) = (&tables.rules, &state.setup.board);
    let end = |rule, value| Some(GameEnd { rule, value });
    let us = state.setup.side;
    for (color, loss) in [(us, GameValue::Loss), (!us, GameValue::Win)] {
        if rules.check_counting && state.checks_left[(!color).index()] == 0 {
            let is_level = state.checks_left[color.index()] == 0;
            return end(EndRule::CheckCount, if is_level { GameValue::Draw } else { loss });
        }
        if rules.explosions && tables.has_king[color.index()] && tables.king(board, color).is_none()
        {
            return end(EndRule::Explosion, loss);
        }
    }
    if let Some(value) = rules.extinction.value {
        if is_extinct(tables, state, !us) {
            return end(EndRule::Extinction, !value);
        }
        if is_extinct(tables, state, us) {
            return end(EndRule::Extinction, value);
        }
    }
    if rules.has_goal() { end(EndRule::Goal, goal_value(tables, board, us)?) } else { None }
}

/// What it is worth to the side to move to have no move, in a game that no other rule has ended.
#[inline(always)]
pub(super) fn value_without_moves(tables: &Tables, state: &State, in_check: bool) -> GameValue {
    let (rules, setup) = (&tables.rules, &state.setup);
    let count = |color| setup.board.of_color(color).count();
    match count(setup.side).cmp(&count(!setup.side)) {
        _ if in_check => rules.checkmate,
        _ if !rules.stalemate_piece_count => rules.stalemate,
        std::cmp::Ordering::Less => rules.stalemate,
        std::cmp::Ordering::Equal => GameValue::Draw,
        std::cmp::Ordering::Greater => !rules.stalemate,
    }
}

/// How many pieces a side has of one kind or of all, with those in hand.
#[inline(always)]
pub(super) fn survivors(state: &State, color: Color, kind: Option<Kind>) -> u32 {
    let (board, pocket) = (&state.setup.board, &state.pockets[color.index()]);
    match kind {
        Some(kind) => board.pieces(color, kind).count() + pocket.count(kind),
        None => board.of_color(color).count() + pocket.total(),
    }
}

#[inline(always)]
fn is_extinct(tables: &Tables, state: &State, color: Color) -> bool {
    let rule = &tables.rules.extinction;
    for &kind in &tables.extinction_kinds {
        if survivors(state, color, kind) <= rule.count
            && survivors(state, !color, kind) >= rule.opponent_count
        {
            return true;
        }
    }
    false
}

#[inline(always)]
fn goal_value(tables: &Tables, board: &Board, us: Color) -> Option<GameValue> {
    let (ours, theirs) = (has_arrived(tables, board, us), has_arrived(tables, board, !us));
    match (ours, theirs) {
        (false, false) => None,
        (true, false) => Some(GameValue::Win),
        _ if !tables.rules.goal.reply => Some(GameValue::Loss),
        _ if tables.is_king_race() => race_value(tables, board, us, ours),
        _ => ours.then_some(GameValue::Win),
    }
}

/// The other king has arrived. A king cannot be captured, so the reply serves only to make up for
/// White's first move.
fn race_value(tables: &Tables, board: &Board, us: Color, arrived: bool) -> Option<GameValue> {
    if arrived {
        return Some(GameValue::Draw);
    }
    let can_arrive = |king| {
        let (moves, attacks) = tables.moves_and_attacks(Kind::KING.of(us), king, board.occupied());
        let steps = (moves | attacks & board.of_color(!us)) & tables.rules.goal.regions[us.index()];
        let trial = Trial::new(tables, board).lift(Bitboard::of(king));
        steps.into_iter().any(|square| !trial.is_check_on(square, us))
    };
    let goes_on = us == Color::Black && tables.king(board, us).is_some_and(can_arrive);
    (!goes_on).then_some(GameValue::Loss)
}

#[inline(always)]
fn has_arrived(tables: &Tables, board: &Board, color: Color) -> bool {
    let goal = &tables.rules.goal;
    let inside = board.of_color(color) & goal.regions[color.index()];
    let mut arrived = Bitboard::EMPTY;
    for route in &tables.goal_routes[color.index()] {
        arrived |= inside & board.of_kind(route.kind);
    }
    arrived.any() && arrived.count() >= goal.count
}
