//! Static evaluation. Every score here is from the side to move, on a scale where 400 more
//! multiplies the odds by e.

mod accumulator;
pub(crate) mod attack_inputs;
mod bare_king;
mod built_in;
pub(crate) mod derived;
mod endgame;
mod evaluator;
pub(crate) mod features;
mod hand;
mod kpk;
pub(crate) mod network;
mod network_file;
#[cfg(test)]
mod tests;
mod variant_accumulator;
mod wdl;

pub(crate) use bare_king::KNOWN_WIN;
pub(crate) use endgame::is_dead_draw;
pub(crate) use evaluator::{Evaluate, Evaluator};
pub(crate) use features::FeatureSet;
pub(crate) use network::Network;
pub use network_file::NetworkError;
pub(crate) use wdl::{Scale, WdlModel};
