//! A game: its moves, its status, its clocks and those who watch it.

mod clock;
mod outcome;
mod record;
mod time_control;

pub use clock::Clock;
pub use outcome::{Ending, Outcome, Status};
pub use record::{Game, GameEvent, Observer, PlayError};
pub use time_control::{ParseTimeControlError, TimeControl};
