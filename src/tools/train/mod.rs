//! Making the network: self-play games, their file format, and the trainer.

mod checkpoint;
mod data;
mod dataset;
mod import;
mod model;
mod optimiser;
mod passes;
mod sample;
mod self_play;
#[cfg(test)]
mod tests;
mod trainer;
mod wdl_fit;

pub(crate) use data::{DataFile, ScoredGame};
pub(crate) use dataset::Dataset;
pub(crate) use import::import;
pub(crate) use model::Shape;
pub(crate) use self_play::SelfPlay;
pub(crate) use trainer::{Losses, Recipe, Trainer};
