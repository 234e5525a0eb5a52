//! The search. It reports typed events and never prints.
//!
//! Start at `node.rs`, which lists the ideas in the order that a position meets them. Each has the
//! name under which the Chess Programming Wiki explains it.

mod correction;
mod deepening;
mod draws;
mod extensions;
mod frame;
mod history;
mod history_updates;
mod limits;
mod lookup;
mod mate_search;
mod move_pruning;
mod node;
mod node_pruning;
mod parameters;
mod picker;
mod proof_tree;
mod quiescence;
mod quiet_order;
mod ranking;
mod reductions;
mod report;
mod reporting;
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
mod variants;
mod worker;

pub(super) use deepening::Pv;
pub use limits::{Limits, TimeLeft};
#[cfg(feature = "tune")]
pub(crate) use parameters::TUNABLES;
pub use report::Report;
pub(crate) use shared::{Interim, PonderHit, Task};
pub(super) use shared::{Shared, Tables};
pub use strength::Strength;
pub(super) use threads::search_in_parallel;
pub(super) use time::{Timekeeping, Timer, time_of};
pub(super) use transposition::TranspositionTable;
pub(super) use worker::ThreadData;
