//! Weighs the two sides against each other.

use super::side::Camp;
use super::{endings, explosions, king, losing, pawns};
use crate::rules::board::Kind;
use crate::rules::fairy::{Fairy, Tables, Tapered};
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
    with_target!(target => target.run(
        #[inline(always)]
        || match position.tables().rules.is_losing_chess() {
            true => losing::score(position),
            false => score(position),
        }
    ))
}

#[inline(always)]
fn score(position: &Fairy) -> i32 {
    let (tables, us) = (position.tables(), position.side_to_move());
    let (mut ours, mut theirs) = (Camp::new(position, us), Camp::new(position, !us));
    let pieces = ours.score_pieces(&theirs) - theirs.score_pieces(&ours);
    let Tapered(middlegame, mut endgame) =
        pieces + positional(&ours, &theirs) - positional(&theirs, &ours);
    if is_won_by_material(&ours, &theirs) {
        let (leader, trailer) = if endgame > 0 { (&ours, &theirs) } else { (&theirs, &ours) };
        endgame = endgame * scale_factor(leader, trailer) / 16;
    }
    let material = phase(tables, ours.material + theirs.material);
    let blend = i64::from(middlegame - endgame) * i64::from(material - ENDGAME);
    let score = endgame + (blend / i64::from(MIDDLEGAME - ENDGAME)) as i32;
    if explosions::kings_touch(&ours, &theirs) {
        return score / 3;
    }
    endings::adjust(score + TEMPO, position, &ours, &theirs)
}

/// Between `ENDGAME` and `MIDDLEGAME`. A king is never safe from pieces that come back, nor while
/// a mere check can lose.
#[inline(always)]
fn phase(tables: &Tables, material: i32) -> i32 {
    match material.clamp(ENDGAME, MIDDLEGAME) {
        _ if tables.rules.drops.captures_to_hand => MIDDLEGAME,
        material if tables.rules.check_counting => material.midpoint(MIDDLEGAME),
        material => material,
    }
}

#[inline(always)]
fn positional(own: &Camp<'_>, enemy: &Camp<'_>) -> Tapered {
    let threats = match own.tables.rules.explosions {
        true => explosions::threats(own, enemy),
        false => own.threats(enemy),
    };
    threats + pawns::score(own, enemy) + king::score(own, enemy) + mop_up(own, enemy)
}

/// Whether only an attack on the king wins, for which an endgame may lack the pieces.
#[inline(always)]
fn is_won_by_material(one: &Camp<'_>, other: &Camp<'_>) -> bool {
    let rules = &one.tables.rules;
    one.king.and(other.king).is_some() && !rules.has_goal() && !rules.check_counting
}

/// With little left to defend it, the enemy king is to be driven to a corner and closed in on.
#[inline(always)]
fn mop_up(own: &Camp<'_>, enemy: &Camp<'_>) -> Tapered {
    let is_due = enemy.material <= 600 && own.material >= enemy.material + WINNING_LEAD;
    let Some(prey) = enemy.king.filter(|_| is_due && own.tables.rules.checking) else {
        return Tapered::default();
    };
    let escapes = (enemy.by(Kind::KING) & !own.attacked).count() as i32;
    let distance = own.king.map_or(0, |king| i32::from(king.distance(prey)));
    let bonus = 150 + 16 * king::centre_distance(prey) - 14 * distance - 5 * escapes.min(8);
    Tapered(bonus, bonus)
}

/// How much of a lead in the endgame counts, in sixteenths.
#[inline(always)]
fn scale_factor(leader: &Camp<'_>, trailer: &Camp<'_>) -> i32 {
    match leader.pieces(Kind::PAWN).count() as i32 {
        _ if leader.material >= trailer.material + WINNING_LEAD => 16,
        0 => 2,
        pawns => (10 + 2 * pawns).min(16),
    }
}
