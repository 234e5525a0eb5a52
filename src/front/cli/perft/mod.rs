//! `tabiya perft`: count, check a suite, or find where another engine goes wrong.

mod against;
mod args;
mod command;
mod count;
mod output;
mod suite;

pub(super) use args::Args;
pub(super) use command::run;
