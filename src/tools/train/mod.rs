//! Making the network: self-play games, their file format, and the trainer.

mod checkpoint;
mod data;
mod dataset;
mod factors;
mod finish;
mod generate;
mod head;
mod import;
mod importer;
mod model;
mod neurons;
mod optimiser;
mod passes;
mod plausible;
mod quantise;
mod recipe;
mod sample;
mod self_play;
mod target;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod trainer;
pub(crate) mod viri;
pub(crate) mod wdl_fit;

#[cfg(feature = "fuzzing")]
pub(crate) use checkpoint::Checkpoint;
pub(crate) use data::{DataFile, for_each_game};
pub(crate) use dataset::Dataset;
pub(crate) use generate::generate;
pub(crate) use importer::Importer;
pub(crate) use recipe::{Recipe, experience};
pub(crate) use self_play::{SelfPlay, TestPlay};
pub(crate) use target::Target;
pub(crate) use trainer::{Losses, Trainer};
