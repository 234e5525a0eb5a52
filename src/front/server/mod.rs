//! Play and analysis in a browser: the routes and sockets. `tools::hosting` runs and keeps the games,
//! and `tools::study` serves the analysis board.

mod analysis;
mod connection;
mod guard;
mod http;
mod notebooks;
mod reports;
mod routes;
mod socket;
mod startup;

pub(crate) use startup::Server;
