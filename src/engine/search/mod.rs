//! The search. It reports typed events and never prints.
//!
//! Start at `node.rs`, which lists the ideas in the order that a position meets them.

mod bench;
mod deepening;
mod extend;
mod frame;
mod history;
mod learn;
mod node;
mod parameters;
mod picker;
mod prune;
mod quiescence;
mod searcher;
mod shared;
mod strength;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod units;
mod worker;

pub(crate) use bench::{BENCH_DEPTH, bench};
#[cfg(feature = "tune")]
pub(crate) use parameters::TUNABLES;
pub use searcher::Searcher;
pub(crate) use searcher::{DEFAULT_HASH, DEFAULT_OVERHEAD, MAX_HASH, MAX_THREADS, STACK_BYTES};
pub(crate) use shared::Task;
pub use strength::Strength;
