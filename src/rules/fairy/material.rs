//! Insufficient material: the cases in which a side is known to have no way to win.

use super::definition::Definition;
use super::horde_material;
use super::state::State;
use crate::rules::board::{Bitboard, Board, Color, Kind, attacks};
use crate::rules::chess::lacks_mating_material;
use crate::rules::position::{GameValue, Setup};

#[inline(always)]
pub(super) fn cannot_win(definition: &Definition, state: &State, color: Color) -> bool {
    // The search asks at every node, and where there are pawns the answer is nearly always no.
    let board = &state.setup.board;
    if definition.royal
        && !definition.start.has_king[color.index()]
        && !definition.rules.is_losing_chess()
    {
        return horde_cannot_win(definition, board, color);
    }
    board.pieces(color, Kind::PAWN).is_empty() && cannot_win_without_pawns(definition, state, color)
}

/// Whether the pawns are locked so that nothing can ever be taken, and `color` cannot win otherwise.
pub(super) fn is_locked_out(definition: &Definition, setup: &Setup, color: Color) -> bool {
    let (rules, board) = (&definition.rules, &setup.board);
    if rules.has_goal() || !is_orthodox(definition, board) || !is_locked(setup) {
        return false;
    }
    let (kings, pawns) = (board.of_kind(Kind::KING), board.of_kind(Kind::PAWN));
    let bishops = board.pieces(color, Kind::BISHOP);
    if is_antichess(definition) {
        // It could win only by having no move, and a bishop that can move can always go back.
        let can_move = |from| (attacks::bishop(from, pawns) & !pawns & !bishops).any();
        return kings.is_empty() && bishops.into_iter().any(can_move);
    }
    // These kings cannot capture, and one that a pawn checks can step beside the other.
    rules.explosions
        && !(rules.has_pockets() || rules.check_counting)
        && is_won_only_at_the_king(definition, board)
        && bishops.is_empty()
}

/// Whether no pawn can ever move, and no bishop can ever meet an enemy other than a king.
fn is_locked(setup: &Setup) -> bool {
    let board = &setup.board;
    let (pawns, bishops) = (board.of_kind(Kind::PAWN), board.of_kind(Kind::BISHOP));
    let is_stuck = |color: Color| {
        let (own, enemies) = (board.of_color(color), board.of_color(!color) & (pawns | bishops));
        let is_apart = |shade| (own & bishops & shade).is_empty() || (enemies & shade).is_empty();
        ((own & pawns).forward(color) & !pawns).is_empty()
            && (attacks::pawns(color, own & pawns) & enemies).is_empty()
            && is_apart(Bitboard::DARK)
            && is_apart(!Bitboard::DARK)
    };
    board.occupied() == pawns | bishops | board.of_kind(Kind::KING)
        && setup.en_passant.is_none()
        && Color::ALL.into_iter().all(is_stuck)
}

fn is_orthodox(definition: &Definition, board: &Board) -> bool {
    definition.unorthodox.iter().all(|&kind| board.of_kind(kind).is_empty())
}

/// For a side that has no king, and can win only by mating.
fn horde_cannot_win(definition: &Definition, board: &Board, color: Color) -> bool {
    if board.pieces(color, Kind::PAWN).several() || horde_material::can_mate(board, color) {
        return false;
    }
    let (rules, extinction) = (&definition.rules, &definition.rules.extinction);
    let is_new = |&kind: &Kind| definition.piece_type(kind).is_some();
    (rules.checkmate, rules.stalemate) == (GameValue::Loss, GameValue::Draw)
        && (extinction.value, extinction.count) == (Some(GameValue::Loss), 0)
        && board.pieces(!color, Kind::KING).any()
        && !(rules.has_goal() || rules.has_pockets() || rules.explosions || rules.check_counting)
        && !definition.unorthodox.iter().any(is_new)
        && definition.kinds(|piece| piece.may_go_extinct).is_empty()
}

fn cannot_win_without_pawns(definition: &Definition, state: &State, color: Color) -> bool {
    let (rules, board) = (&definition.rules, &state.setup.board);
    let is_orthodox = || is_orthodox(definition, board);
    if rules.goal.regions[color.index()].any() {
        return false;
    }
    if is_antichess(definition) {
        return is_orthodox() && cannot_be_captured(&state.setup, color);
    }
    if !is_won_only_at_the_king(definition, board) {
        return false;
    }
    let in_hand = state.pockets[0].total() + state.pockets[1].total();
    let is_bare = !board.of_color(color).several();
    if in_hand > 0 || (rules.drops.captures_to_hand && board.occupied().count() > 2) {
        return !rules.check_counting && is_orthodox() && is_one_minor_piece(definition, state);
    }
    if is_bare {
        return definition.piece_type(Kind::KING).is_some_and(|it| it.movement.attacks_mutually());
    }
    let lacks_material = match rules.explosions {
        true => cannot_explode_or_mate(board, color),
        false => lacks_mating_material(board, color),
    };
    lacks_material && !rules.check_counting && is_orthodox()
}

fn is_antichess(definition: &Definition) -> bool {
    let rules = &definition.rules;
    rules.is_losing_chess()
        && rules.extinction.all_pieces
        && rules.extinction.count == 0
        && rules.stalemate == GameValue::Win
        && !(rules.explosions || rules.has_pockets())
}

/// Whether both sides have a king, and must check, mate or explode the other to win.
fn is_won_only_at_the_king(definition: &Definition, board: &Board) -> bool {
    let (rules, extinction) = (&definition.rules, &definition.rules.extinction);
    definition.royal
        && board.of_kind(Kind::KING).several()
        && (rules.checkmate, rules.stalemate) == (GameValue::Loss, GameValue::Draw)
        && (extinction.value.is_none() || (extinction.pseudo_royal && !extinction.all_pieces))
}

/// With pockets nothing leaves the game, and a bishop can come back on either colour.
fn is_one_minor_piece(definition: &Definition, state: &State) -> bool {
    let board = &state.setup.board;
    let in_hand = |kind| state.pockets[0].count(kind) + state.pockets[1].count(kind);
    let minors = [Kind::KNIGHT, Kind::BISHOP].into_iter();
    let minors = minors.filter(|kind| !definition.unorthodox.contains(kind));
    state.promoted.is_empty()
        && board.occupied().count() + state.pockets[0].total() + state.pockets[1].total() == 3
        && minors.map(|kind| board.of_kind(kind).count() + in_hand(kind)).sum::<u32>() == 1
}

/// Any capture beside the king wins, so an enemy piece is as good as mating material.
fn cannot_explode_or_mate(board: &Board, color: Color) -> bool {
    let men = !board.of_kind(Kind::KING);
    let (own, theirs) = (board.of_color(color) & men, board.of_color(!color) & men);
    if theirs.any() {
        let is_apart = |shade: Bitboard| (own & shade).is_empty() && (theirs & !shade).is_empty();
        return (own | theirs) == board.of_kind(Kind::BISHOP)
            && (is_apart(Bitboard::DARK) || is_apart(!Bitboard::DARK));
    }
    match own.count() {
        1 => board.of_kind(Kind::QUEEN).is_empty(),
        count => count == 2 && own == board.of_kind(Kind::KNIGHT),
    }
}

/// Whether `color` has a piece that the other side can never take.
fn cannot_be_captured(setup: &Setup, color: Color) -> bool {
    let board = &setup.board;
    let (own, theirs) = (board.of_color(color), board.of_color(!color));
    if own.is_empty() || theirs.is_empty() {
        return own.any();
    }
    if board.occupied() == board.of_kind(Kind::BISHOP) {
        let is_safe = |shade: Bitboard| (own & shade).any() && (theirs & shade).is_empty();
        return is_safe(Bitboard::DARK) || is_safe(!Bitboard::DARK);
    }
    // Two knights change colour in turn, so it is always the same one that could capture.
    let is_duel = board.occupied() == board.of_kind(Kind::KNIGHT) && board.occupied().count() == 2;
    let differ_in_colour = (board.occupied() & Bitboard::DARK).count() == 1;
    is_duel && differ_in_colour == (setup.side == color)
}
