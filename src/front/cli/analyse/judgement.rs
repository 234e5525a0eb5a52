//! Judges moves by the winning chances that they lose, on Lichess's scale.

use std::fmt;

use serde::Serialize;

use crate::formats::report::Score;
use crate::rules::board::Color;

/// The steepness of the logistic curve from centipawns to results.
const SLOPE: f64 = 0.003_682_08;

/// Beyond this many centipawns a game is decided, and a further loss counts for nothing.
const DECIDED: i32 = 1000;

/// A score for the side to move, as White sees it.
pub(super) fn for_white(score: Score, mover: Color) -> Score {
    match score {
        _ if mover == Color::White => score,
        Score::Centipawns(value) => Score::Centipawns(value.saturating_neg()),
        Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
    }
}

/// From -1 for a sure loss to 1 for a sure win.
pub(super) fn winning_chances(score: Score) -> f64 {
    match score {
        Score::Centipawns(value) => 2.0 / (1.0 + (-SLOPE * f64::from(value)).exp()) - 1.0,
        Score::Mate(moves) => {
            if moves > 0 {
                1.0
            } else {
                -1.0
            }
        }
    }
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => value.clamp(-DECIDED, DECIDED),
        Score::Mate(moves) => {
            if moves > 0 {
                DECIDED
            } else {
                -DECIDED
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// `?!`, `?` or `??`.
    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What one move cost its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Loss {
    pub judgement: Option<Judgement>,
    centipawns: u32,
}

impl Loss {
    /// Each score is for the side to move: the player `before` the move, and the opponent `after`.
    pub fn between(before: Score, after: Score) -> Self {
        let judgement = match winning_chances(before) + winning_chances(after) {
            0.3.. => Some(Judgement::Blunder),
            0.2.. => Some(Judgement::Mistake),
            0.1.. => Some(Judgement::Inaccuracy),
            _ => None,
        };
        Self {
            judgement,
            centipawns: (centipawns(before) + centipawns(after)).max(0).unsigned_abs(),
        }
    }
}

/// How well one player has played.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    moves: u64,
    inaccuracies: u64,
    mistakes: u64,
    blunders: u64,
    centipawns_lost: u64,
}

impl Tally {
    pub fn add(&mut self, loss: Loss) {
        self.moves += 1;
        self.centipawns_lost += u64::from(loss.centipawns);
        match loss.judgement {
            Some(Judgement::Inaccuracy) => self.inaccuracies += 1,
            Some(Judgement::Mistake) => self.mistakes += 1,
            Some(Judgement::Blunder) => self.blunders += 1,
            None => {}
        }
    }

    /// A row for each player, under a heading.
    pub fn table<'a>(heading: &str, players: impl IntoIterator<Item = (&'a str, Self)>) -> String {
        let mut text = format!("{heading:<28} Moves  Inaccuracies  Mistakes  Blunders  Mean loss");
        for (name, Self { moves, inaccuracies, mistakes, blunders, centipawns_lost }) in players {
            let mean = centipawns_lost as f64 / moves.max(1) as f64;
            text += &format!(
                "\n  {name:<26.26} {moves:>5}  {inaccuracies:>12}  {mistakes:>8}  {blunders:>8}  {mean:>6.0} cp"
            );
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::{Blunder, Inaccuracy, Mistake};
    use super::*;
    use crate::formats::report::Score::{Centipawns, Mate};

    #[test]
    fn a_loss_matters_less_once_the_game_is_decided() {
        for (before, after, expected) in [
            (Centipawns(0), Centipawns(54), None),
            (Centipawns(0), Centipawns(55), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(111), Some(Mistake)),
            (Centipawns(0), Centipawns(169), Some(Blunder)),
            (Centipawns(1200), Centipawns(-900), None),
            (Centipawns(0), Mate(1), Some(Blunder)),
            (Mate(2), Centipawns(0), Some(Blunder)),
            (Mate(2), Mate(-9), None),
            (Mate(1), Mate(0), None),
        ] {
            assert_eq!(Loss::between(before, after).judgement, expected, "{before} {after}");
        }
    }
}
