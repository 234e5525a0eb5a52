//! Another engine as a child process, which is trusted with nothing.

mod command_line;
mod deadline;
mod error;
mod pipes;
mod process;
mod process_tree;

pub(crate) use command_line::CommandLine;
pub(super) use deadline::CANCEL_POLL;
pub(crate) use deadline::Deadline;
pub use error::EngineError;
pub(crate) use process::{EngineProcess, EngineRules};
