//! Those who choose moves, and the one loop that runs any two of them.

#[cfg(feature = "cli")]
mod building;
mod external;
#[cfg(feature = "cli")]
mod fault_counts;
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

#[cfg(feature = "cli")]
pub(crate) use building::named_limits;
#[cfg(feature = "cli")]
pub(crate) use external::CommandLine;
pub use external::EngineError;
pub(crate) use external::{Deadline, EngineProcess, EngineRules};
#[cfg(feature = "cli")]
pub(crate) use fault_counts::FaultCounts;
#[cfg(feature = "cli")]
pub(crate) use faults::{Faults, Offence};
#[cfg(feature = "serve")]
pub(crate) use game_loop::play_turn;
pub use game_loop::{Turn, play_game};
pub use minimax::MinimaxPlayer;
pub use random::RandomPlayer;
pub use remote::RemotePlayer;
pub(crate) use setup::PlayerSetup;
#[cfg(feature = "cli")]
pub(crate) use spec::PlayerKind;
pub(crate) use spec::PlayerSpec;
pub use traits::{Action, Assessment, Offer, Player, PlayerError};
pub use uci::UciPlayer;
#[cfg(feature = "cli")]
pub(crate) use uci::check_pv;
