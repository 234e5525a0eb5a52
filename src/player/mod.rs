//! Those who choose moves, and the one loop that runs any two of them.

mod game_loop;
#[cfg(feature = "cli")]
pub(crate) mod human;
mod minimax;
mod random;
#[cfg(feature = "serve")]
pub(crate) mod remote;
mod traits;

pub use game_loop::{Turn, play_game, play_turn};
pub use minimax::*;
pub use random::RandomPlayer;
pub use traits::{Action, Assessment, Offer, Player, PlayerError};
