//! `tabiya perft`: count, check a suite, or find where another engine goes wrong.

mod against;
mod args;
mod command;
mod count;
mod difference;
mod layout;
mod line;
mod output;
mod random;
mod rival;
mod suite;
mod suite_file;
mod walk;

pub(super) use args::Args;
pub(super) use command::run;
