//! Weighs the two sides against each other.

use super::side::Side;
use super::{king, pawns};
use crate::rules::board::Kind;
use crate::rules::fairy::{Fairy, Tapered};
use crate::rules::position::Position;
use crate::support::cpu::{Target, with_target};

const TEMPO: i32 = 14;

/// With both sides' pieces worth this much the endgame has come, and with that much it is far off.
const ENDGAME: i32 = 1200;
const MIDDLEGAME: i32 = 6000;

/// Without pawns, a smaller lead than this seldom wins.
const WINNING_LEAD: i32 = 400;

/// The score for the side to move, with a pawn near 100.
#[inline(never)]
pub(crate) fn evaluate(position: &Fairy) -> i32 {
    with_target!(target => target.run(#[inline(always)] || taper(position)))
}

#[inline(always)]
fn taper(position: &Fairy) -> i32 {
    let (tables, board, us) = (position.tables(), position.board(), position.side_to_move());
    let (mut ours, mut theirs) = (Side::new(tables, board, us), Side::new(tables, board, !us));
    let pieces = ours.score_pieces(&theirs) - theirs.score_pieces(&ours);
    let Tapered(middlegame, endgame) =
        pieces + positional(&ours, &theirs) - positional(&theirs, &ours);
    let (leader, trailer) = if endgame > 0 { (&ours, &theirs) } else { (&theirs, &ours) };
    let endgame = endgame * scale_factor(leader, trailer) / 16;
    let material = (ours.material + theirs.material).clamp(ENDGAME, MIDDLEGAME);
    let blend = i64::from(middlegame - endgame) * i64::from(material - ENDGAME);
    endgame + (blend / i64::from(MIDDLEGAME - ENDGAME)) as i32 + TEMPO
}

#[inline(always)]
fn positional(own: &Side<'_>, enemy: &Side<'_>) -> Tapered {
    own.threats(enemy) + pawns::score(own, enemy) + king::score(own, enemy) + mop_up(own, enemy)
}

/// With little left to defend it, the enemy king is to be driven to a corner and closed in on.
#[inline(always)]
fn mop_up(own: &Side<'_>, enemy: &Side<'_>) -> Tapered {
    if enemy.material > 600 || own.material < enemy.material + WINNING_LEAD {
        return Tapered::default();
    }
    let escapes = (enemy.by(Kind::KING) & !own.attacked).count() as i32;
    let distance = i32::from(own.king.distance(enemy.king));
    let bonus = 150 + 16 * king::centre_distance(enemy.king) - 14 * distance - 5 * escapes.min(8);
    Tapered(bonus, bonus)
}

/// How much of a lead in the endgame counts, in sixteenths.
#[inline(always)]
fn scale_factor(leader: &Side<'_>, trailer: &Side<'_>) -> i32 {
    match leader.pieces(Kind::PAWN).count() as i32 {
        _ if leader.material >= trailer.material + WINNING_LEAD => 16,
        0 => 2,
        pawns => (10 + 2 * pawns).min(16),
    }
}
