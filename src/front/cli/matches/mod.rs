//! `tabiya match`.

mod args;
mod command;
mod pgn_file;
mod summary;

pub(super) use args::Args;
pub(super) use command::run;
