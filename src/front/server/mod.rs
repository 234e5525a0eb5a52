//! Play and analysis in a browser.
//!
//! Each open game is a `Room`: a task that takes one command at a time. The referee turns a command
//! into records, the journal puts them on disk, and only then does the `SeatedGame` apply them,
//! with the code that also replays a stored game. So there is nothing to save when the server stops.

mod analysis;
mod body;
mod connection;
mod context;
mod engine;
mod guard;
mod limits;
mod listener;
mod lobby;
mod notebook;
mod page;
mod record;
mod referee;
mod refusal;
mod room;
mod routes;
mod seated_game;
mod secret;
mod settings;
mod setup;
mod socket;
mod startup;
mod store;
mod view;

#[cfg(feature = "fuzzing")]
pub(crate) use analysis::fuzz_analysis;
#[cfg(feature = "fuzzing")]
pub(crate) use notebook::fuzz_notebook;
pub(crate) use settings::Settings;
pub(crate) use startup::Server;
