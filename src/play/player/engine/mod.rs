//! Another engine as a child process, which is trusted with nothing.

mod command_line;
mod deadline;
mod error;
mod family;
mod pipes;
mod process;

pub(crate) use command_line::CommandLine;
pub(crate) use deadline::Deadline;
pub(crate) use error::EngineError;
pub(crate) use process::EngineProcess;
