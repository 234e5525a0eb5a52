//! `tabiya pgn`, and the files of games that other commands read.

mod command;
mod filter_args;
mod game_file;

pub(super) use command::{Args, run};
pub(super) use filter_args::FilterArgs;
pub(super) use game_file::GameFile;
