//! A player that moves at random.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::traits::{Action, Player, PlayerError};
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// Plays any legal move. The same seed gives the same choices.
///
/// ```
/// use tabiya::{Cancel, Game, Player, RandomPlayer};
///
/// let first_action = || RandomPlayer::new(7).act(&Game::new(), &Cancel::new());
/// assert_eq!(first_action(), first_action());
/// ```
#[derive(Clone, Debug)]
pub struct RandomPlayer {
    pub(super) name: String,
    rng: Xoshiro256PlusPlus,
}

impl RandomPlayer {
    /// A player whose choices follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self { name: "random".into(), rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }
}

impl Player for RandomPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn act(&mut self, game: &Game, _: &Cancel) -> Result<Action, PlayerError> {
        Ok(game.legal_moves().choose(&mut self.rng).map_or(Action::Resign, |&mv| Action::Move(mv)))
    }
}
