//! The UCI front end. One thread reads commands, so that `stop` acts at once; another runs them.

mod inbox;
mod output;
mod session;
mod table;
mod think;
mod tools;
#[cfg(web_worker)]
mod web_worker;

#[cfg(feature = "cli")]
pub(crate) use session::run_commands;
pub use session::run_uci;
#[cfg(feature = "cli")]
pub(crate) use tools::bench_summary;
