//! The `tabiya` program: arguments, terminal output and exit codes. It is no part of the library's
//! promise, and lives here so that what it calls can stay private.

mod analyse;
mod args;
mod check;
mod commands;
mod distinct;
mod files;
mod marked_file;
mod matches;
mod net;
mod perft;
mod pgn;
mod play;
mod report;
#[cfg(feature = "serve")]
mod serve;
mod terminal;
mod tune;

#[cfg(feature = "python")]
pub(crate) use commands::exit_status;
pub use commands::main;
#[cfg(feature = "fuzzing")]
pub(crate) use net::progress_svg;
