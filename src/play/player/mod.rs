//! Those who choose moves, and the one loop that runs any two of them.

mod external;
mod faults;
mod game_loop;
#[cfg(feature = "cli")]
pub(crate) mod human;
mod minimax;
mod ponder;
mod random;
pub(crate) mod remote;
mod setup;
mod spec;
mod traits;
mod uci;

pub use external::EngineError;
pub(crate) use external::{CommandLine, Deadline, EngineProcess, EngineRules};
pub(crate) use faults::{FaultCounts, Faults, Offence};
pub(crate) use game_loop::play_turn;
pub use game_loop::{Turn, play_game};
pub use minimax::MinimaxPlayer;
pub use random::RandomPlayer;
pub use remote::RemotePlayer;
pub(crate) use setup::PlayerSetup;
pub(crate) use spec::{PlayerKind, PlayerSpec, named_limits};
pub use traits::{Action, Assessment, Offer, Player, PlayerError};
pub use uci::UciPlayer;
pub(crate) use uci::check_pv;
