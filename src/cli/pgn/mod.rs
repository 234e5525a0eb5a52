//! `tabiya pgn`, and the files of games that other commands read and write.

mod command;
mod files;

pub(super) use command::{Args, run};
pub(super) use files::{GameFile, Replacement, open_text, position_command};
