//! Choosing a move: evaluation, search and tablebases. It knows no players, and never prints.

mod bench;
pub(crate) mod eval;
pub(crate) mod options;
pub(crate) mod search;
mod searcher;
mod settings;
pub(crate) mod tablebase;

pub(crate) use bench::{BENCH_DEPTH, bench};
pub use searcher::Searcher;
#[cfg(feature = "cli")]
pub(crate) use searcher::{MAX_HASH, MAX_THREADS};
pub(crate) use settings::Settings;
