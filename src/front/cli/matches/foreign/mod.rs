//! The command lines of fastchess and cutechess-cli, and the lines that scripts read from them.

mod engines;
mod flags;
mod output;
mod words;

pub(in crate::front::cli) use flags::{Logging, translate};
pub(super) use output::Announcer;
pub(in crate::front::cli) use words::Call;
