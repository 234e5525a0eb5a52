//! What the analysis board asks about positions, games and files.
//!
//! Nothing is kept here: each request names a starting position and the moves from it.

mod document;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod import;
mod job;
mod line;
mod report;
mod routes;
mod socket;
mod worker;

pub(super) use document::{Document, MoveReview, Node};
#[cfg(feature = "fuzzing")]
pub(crate) use fuzzing::fuzz_analysis;
pub(super) use line::read_coordinates;
pub(super) use routes::router;
