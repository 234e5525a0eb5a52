//! `tabiya match` and `tabiya ratings`, and what `tabiya tune` shares with them.

mod args;
mod command;
mod crosstable;
pub(super) mod foreign;
mod game_args;
mod progress;
pub(super) mod ratings;
mod summary;

pub(super) use args::Args;
pub(super) use command::run;
pub(super) use game_args::{GameArgs, file_to_write};
pub(super) use progress::Progress;
