//! Tabiya's engine behind its options, for the UCI front end and for the `minimax` player alike.

mod engine;
pub(crate) mod options;
mod player;

pub(crate) use engine::{Client, Engine};
pub(super) use player::{BuiltInPlayer, configure};
