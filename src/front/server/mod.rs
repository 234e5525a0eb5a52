//! Play and analysis in a browser: the routes and sockets. `tools::hosting` runs and keeps the games.

mod analysis;
mod body;
mod connection;
mod guard;
mod listener;
mod notebook;
mod page;
mod response;
mod routes;
mod socket;
mod startup;

#[cfg(feature = "fuzzing")]
pub(crate) use analysis::fuzz_analysis;
#[cfg(feature = "fuzzing")]
pub(crate) use notebook::fuzz_notebook;
pub(crate) use startup::Server;
