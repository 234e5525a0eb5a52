//! What the network should say of each position of a game.

use super::data::ScoredGame;
use super::sample::{Sample, sigmoid};
use crate::engine::eval::network::SCORE_SCALE;
use crate::rules::board::Move;
use crate::rules::position::{Position, Rules};
use crate::rules::variant::{Variant, with_rules};

/// Larger scores are mates, or come from the evaluation of a bare king.
const LARGEST_SCORE: u16 = 5000;

/// Self-play stops most games of chess at this score, about 85% of the points.
pub(super) const DECIDED: u16 = 700;

/// Only quiet positions are: the search never trusts an evaluation of the others.
pub(super) fn is_learned_from(position: &impl Position, mv: Move, score: i16) -> bool {
    !position.in_check() && !position.board().is_noisy(mv) && score.unsigned_abs() <= LARGEST_SCORE
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    /// The target is a λ-return, as in TD(λ): the score, plus each later change of it, with weights
    /// that fall by this factor each ply.
    pub lambda: f32,
    /// In a fast game, a larger change of the expected points in one ply is mostly a blunder, which
    /// says little of the positions before it.
    pub largest_change: f32,
    /// A flat share of the game's result, on top of that.
    pub result_share: f32,
}

impl Target {
    pub const USUAL: Self = Self { lambda: 0.8, largest_change: 0.1, result_share: 0.0 };

    /// Where captures are forced, a game is won at a stroke, by a series that no evaluation saw coming.
    /// Clipping would take that for a blunder, and leave nothing to learn.
    pub fn of(variant: &Variant) -> Self {
        let forces_captures = with_rules!(&variant.start(), start => start.forces_captures());
        Self { result_share: if forces_captures { 0.7 } else { 0.0 }, ..Self::USUAL }
    }

    pub(super) fn for_each_sample(self, game: &ScoredGame, mut visit: impl FnMut(Sample)) {
        with_rules!(&game.start, start => self.replay(start.clone(), game, &mut visit));
    }

    fn replay(self, mut position: impl Position, game: &ScoredGame, visit: &mut dyn FnMut(Sample)) {
        for (&(mv, score), later) in game.plies.iter().zip(self.lambda_returns(game)) {
            if score.is_some_and(|score| is_learned_from(&position, mv, score)) {
                let result =
                    game.winner.map_or(0.5, |won| f32::from(won == position.side_to_move()));
                let target = later + self.result_share * (result - later);
                visit(Sample::new(&position, target, game.winner));
            }
            position.make(mv);
        }
    }

    /// How many positions of the game are learned from.
    #[cfg(feature = "fuzzing")]
    pub fn count(self, game: &ScoredGame) -> usize {
        let mut count = 0;
        self.for_each_sample(game, |_| count += 1);
        count
    }

    /// For each ply, the λ-return in expected points for its mover.
    pub(super) fn lambda_returns(self, game: &ScoredGame) -> Vec<f32> {
        // Both are for the side that moves after the ply in hand.
        let mut points = points_at_the_end(game);
        let mut surplus = 0.0;
        let mut returns = vec![0.0; game.plies.len()];
        for (value, &(_, score)) in returns.iter_mut().zip(&game.plies).rev() {
            let later = 1.0 - points;
            (points, surplus) = match score {
                Some(score) => {
                    let own = expected_points(score);
                    let change = (later - own).clamp(-self.largest_change, self.largest_change);
                    (own, self.lambda * (change - surplus))
                }
                None => (later, -surplus),
            };
            *value = (points + surplus).clamp(0.0, 1.0);
        }
        returns
    }
}

fn expected_points(score: i16) -> f32 {
    sigmoid(f32::from(score) / SCORE_SCALE as f32)
}

/// For the side that is to move after the last ply. A game that was stopped because of its score
/// confirms nothing: taking it for a whole point would inflate the scores with each generation.
fn points_at_the_end(game: &ScoredGame) -> f32 {
    let first = game.start.side_to_move();
    let to_move = if game.plies.len().is_multiple_of(2) { first } else { !first };
    let result = game.winner.map_or(0.5, |winner| f32::from(winner == to_move));
    let last = game.plies.last().and_then(|&(_, score)| score);
    let decided = last.filter(|score| score.unsigned_abs() >= DECIDED);
    let foreseen = decided.map(|score| 1.0 - expected_points(score));
    foreseen.filter(|points| game.winner.is_some() && points.round() == result).unwrap_or(result)
}
