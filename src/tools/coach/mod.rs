//! What one player keeps getting wrong, over many games.

mod archive;
mod digest;
mod findings;
mod openings;
mod played;

pub(crate) use archive::Archive;
pub(crate) use findings::{Example, Findings, Games, Moves};
pub(crate) use openings::Branch;
pub(crate) use played::Played;
