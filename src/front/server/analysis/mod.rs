//! The analysis board.
//!
//! The page keeps the tree of moves, and the server keeps nothing: each request names a starting
//! position and the moves from it. So a restart of the server loses no analysis.

mod document;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod job;
mod line;
mod pool;
mod report;
mod routes;
mod socket;
mod worker;

#[cfg(feature = "fuzzing")]
pub(crate) use fuzzing::fuzz_analysis;
pub(super) use pool::AnalysisPool;
pub(super) use routes::router;
