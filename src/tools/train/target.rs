//! What the network should say of each position of a game.

use std::sync::Arc;

use super::data::ScoredGame;
use super::sample::{Sample, sigmoid};
use crate::engine::eval::network::SCORE_SCALE;
use crate::engine::eval::{Evaluate, Evaluator, FeatureSet, Network};
use crate::rules::position::Position;
use crate::rules::variant::with_rules;

/// Larger scores are mates, or come from the evaluation of a bare king.
const LARGEST_SCORE: u16 = 5000;

/// The default is the search's score alone.
#[derive(Clone, Default)]
pub(crate) struct Target {
    /// The target is the λ-return, as in TD(λ): the mean of the later scores and of the result,
    /// with weights that fall by this factor each ply.
    pub lambda: f32,
    /// A flat share of the game's result, on top of that.
    pub result_share: f32,
    pub prior: Option<Prior>,
}

/// A network that stands in for the games that it learned from, so that they are not forgotten.
/// Mixing its opinion into each target does nearly what training on those games again would.
#[derive(Clone)]
pub(crate) struct Prior {
    pub network: Arc<Network>,
    pub share: f32,
}

impl Target {
    /// Visits the quiet positions only: the search never trusts an evaluation of the others.
    pub(super) fn for_each_sample(
        &self,
        features: &FeatureSet,
        game: &ScoredGame,
        mut visit: impl FnMut(Sample),
    ) {
        with_rules!(&game.start, start => self.replay(features, start.clone(), game, &mut visit));
    }

    fn replay(
        &self,
        features: &FeatureSet,
        mut position: impl Evaluate,
        game: &ScoredGame,
        visit: &mut dyn FnMut(Sample),
    ) {
        let network = self.prior.as_ref().map(|prior| prior.network.clone());
        let mut evaluator = Evaluator::new(network, game.plies.len());
        for (&(mv, score), later) in game.plies.iter().zip(self.lambda_returns(game)) {
            let is_quiet = !position.in_check() && !position.board().is_noisy(mv);
            if is_quiet && score.is_some_and(|score| score.unsigned_abs() <= LARGEST_SCORE) {
                let result =
                    game.winner.map_or(0.5, |won| f32::from(won == position.side_to_move()));
                let mut target = later + self.result_share * (result - later);
                if let Some(prior) = &self.prior {
                    target +=
                        prior.share * (expected_points(evaluator.evaluate(&position)) - target);
                }
                visit(Sample::new(features, &position, target, game.winner));
            }
            evaluator.push(&position, mv);
            position.make(mv);
        }
    }

    /// How many positions of the game are learned from.
    #[cfg(feature = "fuzzing")]
    pub fn count(&self, game: &ScoredGame) -> usize {
        let mut count = 0;
        self.for_each_sample(&FeatureSet::CHESS, game, |_| count += 1);
        count
    }

    /// For each ply, the λ-return in expected points for its mover.
    pub(super) fn lambda_returns(&self, game: &ScoredGame) -> Vec<f32> {
        let first = game.start.side_to_move();
        let last_to_move = if game.plies.len().is_multiple_of(2) { first } else { !first };
        let mut next = game.winner.map_or(0.5, |winner| f32::from(winner == last_to_move));
        let mut returns = vec![0.0; game.plies.len()];
        for (value, &(_, score)) in returns.iter_mut().zip(&game.plies).rev() {
            let later = 1.0 - next;
            let own = score.map_or(later, |score| expected_points(score.into()));
            next = own + self.lambda * (later - own);
            *value = next;
        }
        returns
    }

    /// Tells runs with different targets apart.
    pub(super) fn description(&self) -> String {
        format!("{:?}", (self.lambda, self.result_share, self.prior.as_ref().map(|it| it.share)))
    }
}

fn expected_points(score: i32) -> f32 {
    sigmoid(score as f32 / SCORE_SCALE as f32)
}
