//! The analysis board.
//!
//! The page keeps the tree of moves, and the server keeps nothing: each request names a starting
//! position and the moves from it. So a restart of the server loses no analysis.

mod document;
mod job;
mod line;
mod pool;
mod report;
mod routes;
mod socket;
mod worker;

pub(super) use pool::AnalysisPool;
pub(super) use routes::router;
