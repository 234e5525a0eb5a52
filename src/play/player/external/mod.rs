//! Another engine as a child process, which is trusted with nothing.

mod command_line;
mod failure;
mod pipes;
mod process;
mod process_tree;

pub(crate) use command_line::CommandLine;
pub(super) use failure::CANCEL_POLL;
pub(crate) use failure::Deadline;
pub use failure::EngineError;
pub(crate) use process::{EngineProcess, EngineRules};
