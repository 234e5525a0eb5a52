//! Judges moves by the winning chances that they lose, on Lichess's scale.

use std::fmt;
use std::ops::AddAssign;

use crate::formats::score::Score;

/// The steepness of the logistic curve from centipawns to results.
const SLOPE: f64 = 0.003_682_08;

/// Beyond this many centipawns a game is decided, and the mean loss counts no more.
const DECIDED: i32 = 1000;

/// To miss or allow a mate in this many moves is a fault, however the game stood.
const SHORT_MATE: i32 = 2;

/// To give away this many centipawns is a mistake even in a decided game, until the lead on both
/// sides of the move is beyond the cap.
const GREAT_LOSS: i32 = 500;
const GREAT_LOSS_CAP: i32 = 1500;

/// One move cannot pull the harmonic mean down further than a move of this accuracy does.
const LEAST_ACCURACY: f64 = 1.0;

/// From -1 for a sure loss to 1 for a sure win.
pub(crate) fn winning_chances(score: Score) -> f64 {
    match score {
        Score::Centipawns(value) => 2.0 / (1.0 + (-SLOPE * f64::from(value)).exp()) - 1.0,
        Score::Mate(1..) => 1.0,
        Score::Mate(_) => -1.0,
    }
}

/// Lichess's Win%, from 0 to 100, in which no lead counts for more than a decided game.
fn win_percent(chances: f64) -> f64 {
    let most = winning_chances(Score::Centipawns(DECIDED));
    50.0 + 50.0 * chances.clamp(-most, most)
}

/// How much each move counts for accuracy: more where the game swings. `chances` are those before
/// the first move, and after each.
pub(super) fn weights(chances: &[f64]) -> impl Iterator<Item = f64> {
    let width = ((chances.len() - 1) / 10).clamp(2, 8);
    (2..=chances.len()).map(move |end| {
        let window = &chances[end.saturating_sub(width)..end.max(width)];
        let mean_of = |of: &dyn Fn(f64) -> f64| {
            window.iter().map(|&it| of(win_percent(it))).sum::<f64>() / width as f64
        };
        let mean = mean_of(&|percent| percent);
        mean_of(&|percent| (percent - mean).powi(2)).sqrt().clamp(0.5, 12.0)
    })
}

pub(super) fn centipawns(score: Score) -> i32 {
    capped(score, DECIDED)
}

fn capped(score: Score, cap: i32) -> i32 {
    match score {
        Score::Centipawns(value) => value.clamp(-cap, cap),
        Score::Mate(1..) => cap,
        Score::Mate(_) => -cap,
    }
}

/// How bad a move is. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "cli", serde(rename_all = "lowercase"))]
pub enum Judgement {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Judgement {
    pub(crate) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The numeric annotation glyph.
    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    /// The least loss of winning chances that earns it.
    pub(super) fn threshold(self) -> f64 {
        [0.1, 0.2, 0.3][self as usize]
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What one move cost its player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Loss {
    pub judgement: Option<Judgement>,
    pub chances: f64,
    centipawns: u32,
    win_percent: f64,
}

impl Loss {
    /// Each score is for the side to move: the player `before` the move, and the opponent `after`.
    pub fn between(before: Score, after: Score) -> Self {
        let chances = (winning_chances(before) + winning_chances(after)).max(0.0);
        let by_chances = Judgement::ALL.into_iter().rfind(|it| chances >= it.threshold());
        let turns_on_mate = matches!(
            (before, after),
            (Score::Mate(1..=SHORT_MATE), Score::Centipawns(_))
                | (Score::Centipawns(_), Score::Mate(1..=SHORT_MATE))
        );
        let is_great = capped(before, GREAT_LOSS_CAP) + capped(after, GREAT_LOSS_CAP) >= GREAT_LOSS;
        Self {
            judgement: by_chances
                .max(is_great.then_some(Judgement::Mistake))
                .max(turns_on_mate.then_some(Judgement::Inaccuracy)),
            chances,
            win_percent: (win_percent(winning_chances(before))
                - win_percent(-winning_chances(after)))
            .max(0.0),
            centipawns: (centipawns(before) + centipawns(after)).max(0).unsigned_abs(),
        }
    }

    /// From 0 to 100, by Lichess's formula.
    pub fn accuracy(self) -> f64 {
        (103.1668 * (-0.04354 * self.win_percent).exp() - 2.1669).clamp(0.0, 100.0)
    }
}

/// How well one player has played. `+=` adds up several games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    moves: u64,
    faults: [u64; 3],
    centipawns_lost: u64,
    weight: f64,
    weighted_accuracy_sum: f64,
    inverse_accuracy_sum: f64,
}

impl Tally {
    pub(super) fn of(loss: Loss, weight: f64) -> Self {
        Self {
            moves: 1,
            faults: Judgement::ALL.map(|it| u64::from(loss.judgement == Some(it))),
            centipawns_lost: loss.centipawns.into(),
            weight,
            weighted_accuracy_sum: weight * loss.accuracy(),
            inverse_accuracy_sum: loss.accuracy().max(LEAST_ACCURACY).recip(),
        }
    }

    /// The moves that were judged.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// How many of them got this judgement.
    pub fn count(&self, judgement: Judgement) -> u64 {
        self.faults[judgement as usize]
    }

    /// The average centipawn loss.
    pub fn mean_loss(&self) -> f64 {
        self.centipawns_lost as f64 / self.moves.max(1) as f64
    }

    /// From 0 to 100, if there are moves. As on Lichess, it is midway between a weighted and a harmonic mean,
    /// so that many easy moves do not hide one blunder.
    pub fn accuracy(&self) -> Option<f64> {
        let moves = self.moves as f64;
        (self.moves > 0).then(|| {
            f64::midpoint(
                self.weighted_accuracy_sum / self.weight,
                moves / self.inverse_accuracy_sum,
            )
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn json(&self) -> serde_json::Value {
        let [inaccuracies, mistakes, blunders] = self.faults;
        serde_json::json!({
            "moves": self.moves,
            "inaccuracies": inaccuracies,
            "mistakes": mistakes,
            "blunders": blunders,
            "centipawns_lost": self.centipawns_lost,
            "accuracy": self.accuracy().map(|percent| (10.0 * percent).round() / 10.0),
        })
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.faults = std::array::from_fn(|index| self.faults[index] + other.faults[index]);
        self.centipawns_lost += other.centipawns_lost;
        self.weight += other.weight;
        self.weighted_accuracy_sum += other.weighted_accuracy_sum;
        self.inverse_accuracy_sum += other.inverse_accuracy_sum;
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::{Blunder, Inaccuracy, Mistake};
    use super::*;
    use crate::formats::score::Score::{Centipawns, Mate};

    #[test]
    fn a_loss_matters_less_once_the_game_is_decided() {
        for (before, after, expected) in [
            (Centipawns(0), Centipawns(54), None),
            (Centipawns(0), Centipawns(55), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(111), Some(Mistake)),
            (Centipawns(0), Centipawns(169), Some(Blunder)),
            (Centipawns(1200), Centipawns(-900), None),
            (Centipawns(1400), Centipawns(-900), Some(Mistake)),
            (Centipawns(3000), Centipawns(-1500), None),
            (Centipawns(0), Mate(1), Some(Blunder)),
            (Mate(2), Centipawns(0), Some(Blunder)),
            (Mate(2), Centipawns(-1500), Some(Inaccuracy)),
            (Mate(5), Centipawns(-1500), None),
            (Mate(2), Mate(-9), None),
            (Mate(1), Mate(0), None),
        ] {
            assert_eq!(Loss::between(before, after).judgement, expected, "{before} {after}");
        }
    }

    #[test]
    fn one_blunder_shows_in_the_accuracy_of_a_long_game() {
        let mut tally = Tally::default();
        assert_eq!(tally.accuracy(), None);
        (0..39).for_each(|_| tally += Tally::of(Loss::default(), 0.5));
        assert_eq!(tally.accuracy().map(f64::round), Some(100.0));
        tally += Tally::of(Loss::between(Centipawns(0), Mate(1)), 12.0);
        assert_eq!(tally.accuracy().map(f64::round), Some(74.0));
    }

    #[test]
    fn a_move_weighs_as_much_as_the_game_swings_up_to_it() {
        assert!(weights(&[0.0, 0.0, 0.2, -1.0]).map(|it| (2.0 * it).round()).eq([1.0, 10.0, 24.0]));
        assert_eq!(weights(&[0.0]).count(), 0);
    }
}
