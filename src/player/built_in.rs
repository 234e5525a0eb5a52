//! The options of the `minimax` player.

use super::random::RandomPlayer;
use super::setup::{PlayerSetup, Setting};
use super::traits::PlayerError;

pub(super) fn minimax(_: &[Setting], _: &PlayerSetup) -> Result<RandomPlayer, PlayerError> {
    Err(PlayerError::Failed("minimax is not built yet".into()))
}
