//! The search. It reports typed events and never prints.
//!
//! Start at `node.rs`, which lists the ideas in the order that a position meets them. Each has the
//! name under which the Chess Programming Wiki explains it.

mod bench;
mod correction;
mod deepening;
mod draws;
mod extensions;
mod frame;
mod history;
mod history_updates;
mod lookup;
mod mate_search;
mod move_pruning;
mod node;
mod node_pruning;
mod parameters;
mod picker;
mod quiescence;
mod quiet_order;
mod reductions;
mod reporting;
mod searcher;
mod shared;
mod static_eval;
mod strength;
#[cfg(test)]
mod tests;
mod threads;
mod threats;
mod time;
mod transposition;
mod units;
mod worker;

pub(crate) use bench::{BENCH_DEPTH, bench};
#[cfg(feature = "tune")]
pub(crate) use parameters::TUNABLES;
pub use searcher::Searcher;
pub(crate) use searcher::{DEFAULT_HASH, DEFAULT_OVERHEAD, MAX_HASH, MAX_THREADS};
pub(crate) use shared::{Interim, Task};
pub use strength::Strength;
