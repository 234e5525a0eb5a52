//! A person at the other end of a connection.

use super::traits::{Action, Offer, Player, PlayerError};
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// Does what its person has already sent. It never waits, so a server needs no thread for a game:
/// with nothing to do it cancels, and [`play_game`](crate::play_game) returns until it is called again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum RemotePlayer {
    /// Nothing has come.
    Silent,
    /// The person has decided on this.
    Acting(Action),
    /// The person has agreed to this.
    Consenting(Offer),
}

impl Player for RemotePlayer {
    fn name(&self) -> String {
        "remote".into()
    }

    fn act(&mut self, _: &Game, _: &Cancel) -> Result<Action, PlayerError> {
        match std::mem::replace(self, Self::Silent) {
            Self::Acting(action) => Ok(action),
            Self::Silent | Self::Consenting(_) => Err(PlayerError::Cancelled),
        }
    }

    fn accepts(&mut self, _: &Game, offer: Offer) -> bool {
        matches!(*self, Self::Consenting(agreed) if agreed == offer)
    }
}
