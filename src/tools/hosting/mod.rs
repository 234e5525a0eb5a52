//! Games that a server hosts, and the folder in which it keeps them.
//!
//! Each open game is a `Room`: a task that takes one command at a time. The referee turns a command
//! into records, the journal puts them on disk, and only then does the `SeatedGame` apply them,
//! with the code that also replays a stored game. So there is nothing to save when the server stops.

pub(crate) mod context;
mod engine;
pub(crate) mod limits;
pub(crate) mod lobby;
pub(crate) mod record;
pub(crate) mod referee;
pub(crate) mod refusal;
pub(crate) mod room;
pub(crate) mod seated_game;
pub(crate) mod secret;
pub(crate) mod settings;
pub(crate) mod setup;
pub(crate) mod store;
pub(crate) mod view;
