//! `tabiya serve`, as its clients see it.

#![cfg(feature = "serve")]

mod analyses;
mod analysis;
mod caps;
mod client;
mod play;
mod reports;
mod seats;
mod storage;
