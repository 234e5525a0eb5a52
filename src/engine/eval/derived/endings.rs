//! How near each side is to a variant's own ways of winning: checks, the goal and extinction.

use super::side::Camp;
use crate::rules::board::{Bitboard, Color, Kind};
use crate::rules::fairy::{Fairy, GameValue, GoalRoute};
use crate::rules::position::Sealed;

/// Divided by the number of checks still needed.
const LAST_CHECK: i32 = 1200;

// By the number of moves to the goal.
/// Where it is one way to win among others.
const NEAR_GOAL: [i32; 8] = [300, 170, 95, 45, 15, 0, 0, 0];
/// Where nothing else wins, because nobody may give check.
const RACE: [i32; 8] = [1900, 1400, 1000, 700, 460, 270, 120, 0];

/// How many moves ahead the way to the goal is checked for guards.
const LOOKAHEAD: usize = 3;

// Divided by the number of pieces that must yet be lost.
const LAST_OF_ITS_KIND: i32 = -250;
const LAST_OF_ALL: i32 = -1200;

/// Adds these terms to a score for `ours`, the side to move.
#[inline(always)]
pub(super) fn adjust(score: i32, position: &Fairy, ours: &Camp<'_>, theirs: &Camp<'_>) -> i32 {
    if is_about_to_draw_the_race(position, ours, theirs) {
        return 0;
    }
    score + progress(position, ours, theirs) - progress(position, theirs, ours)
}

/// White's king has arrived, and yet the game goes on.
#[inline(always)]
fn is_about_to_draw_the_race(position: &Fairy, ours: &Camp<'_>, theirs: &Camp<'_>) -> bool {
    let goal = &ours.tables.rules.goal;
    goal.reply
        && ours.color == Color::Black
        && ours.tables.is_king_race()
        && theirs.king.is_some_and(|king| goal.regions[theirs.color.index()].contains(king))
        && position.variant_end().is_none()
}

#[inline(always)]
fn progress(position: &Fairy, own: &Camp<'_>, enemy: &Camp<'_>) -> i32 {
    let mut score = own.checks_left.map_or(0, |left| LAST_CHECK / left.max(1));
    for route in &own.tables.goal_routes[own.color.index()] {
        score += goal(route, own, enemy);
    }
    if own.tables.rules.extinction.value == Some(GameValue::Loss) {
        score += extinction(position, own);
    }
    score
}

/// For the nearest piece of one kind, and more for each step of its way that is unguarded.
#[inline(always)]
fn goal(route: &GoalRoute, own: &Camp<'_>, enemy: &Camp<'_>) -> i32 {
    let (tables, piece, pieces) = (own.tables, route.kind.of(own.color), own.pieces(route.kind));
    let Some(distance) = route.rings.iter().position(|&ring| (ring & pieces).any()) else {
        return 0;
    };
    let open = !enemy.attacked & !own.board.of_color(own.color);
    let (mut front, mut free_steps) = (pieces & route.rings[distance], 0);
    for &ring in route.rings[..distance].iter().rev().take(LOOKAHEAD) {
        let mut next = Bitboard::EMPTY;
        for from in front {
            let (moves, attacks) = tables.moves_and_attacks(piece, from, own.board.occupied());
            next |= moves | attacks & own.board.of_color(enemy.color);
        }
        front = next & ring & open;
        free_steps += i32::from(front.any());
    }
    let score = match tables.rules.checking {
        true => NEAR_GOAL[distance] + NEAR_GOAL[distance] * free_steps / distance.max(1) as i32,
        false => RACE[distance] + (40 + RACE[distance] / 10) * free_steps,
    };
    score / tables.rules.goal.count.max(1) as i32
}

#[inline(always)]
fn extinction(position: &Fairy, own: &Camp<'_>) -> i32 {
    let (tables, mut score) = (own.tables, 0);
    let limit = tables.rules.extinction.count;
    for &kind in &tables.extinction_kinds {
        let spare = position.survivors(own.color, kind).saturating_sub(limit).max(1) as i32;
        score += match kind {
            Some(Kind::KING) if tables.royal => 0,
            Some(_) => LAST_OF_ITS_KIND / spare,
            // A king is never captured.
            None if own.king.is_some() && limit == 0 => 0,
            None => LAST_OF_ALL / (spare + 1),
        };
    }
    score
}
