//! What the analysis board asks of the server: positions, files, the engine, kept analyses and reports.
//!
//! A kept analysis is a `Notebook`. A page sends an `Edit`, which says what its user did and not what
//! the tree should become. That is planned into `Change`s against the notebook as it is now, the
//! journal puts them on disk, and only then are they applied, by the code that also replays a file.
//! So no page overwrites another.

mod document;
mod edit;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod import;
mod job;
mod line;
mod messages;
mod notebook;
mod record;
mod reports;
mod shelf;
mod view;
mod worker;

pub(crate) use document::Document;
pub(crate) use edit::Edit;
#[cfg(feature = "fuzzing")]
pub(crate) use fuzzing::{fuzz_analysis, fuzz_notebook};
pub(crate) use import::Source;
pub(crate) use job::Job;
pub(crate) use line::Step;
pub(crate) use record::Origin;
pub(crate) use reports::Reports;
pub(crate) use shelf::Shelf;
pub(crate) use worker::WorkerHandle;
