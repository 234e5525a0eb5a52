//! Perft: the counts, the reasons why moves are illegal, and the `tabiya perft` command.

#[cfg(feature = "cli")]
mod against;
#[cfg(feature = "cli")]
mod command;
#[path = "../common/mod.rs"]
mod common;
mod counts;
#[cfg(feature = "cli")]
mod faulty_engine;
mod reasons;
