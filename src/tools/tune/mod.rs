//! Tuning an engine's numeric options by SPSA, in games against itself.

mod parameter;
mod spsa;
mod state_file;
mod tuner;

pub(crate) use parameter::{Parameter, read_parameters};
pub(crate) use state_file::StateFile;
pub(crate) use tuner::{Iteration, Tuner};
