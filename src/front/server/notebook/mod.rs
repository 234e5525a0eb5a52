//! The analyses that the server keeps. To the code, each is a `Notebook`.
//!
//! A page sends an `Edit`, which says what its user did and not what the tree should become. That
//! is planned into `Change`s against the notebook as it is now, the journal puts them on disk, and
//! only then are they applied, by the code that also replays a file. So no page overwrites another.

mod book;
mod edit;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod record;
mod routes;
mod shelf;
mod view;

#[cfg(feature = "fuzzing")]
pub(crate) use fuzzing::fuzz_notebook;
pub(super) use routes::router;
