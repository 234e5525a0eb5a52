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
mod locked_pawns;
pub(crate) mod network;
mod network_file;
pub(crate) mod pawn_pairs;
mod refresh_cache;
pub(crate) mod rows;
pub(crate) mod second_layer;
mod shape;
#[cfg(test)]
mod tests;
mod wdl;
mod weights;

pub(crate) use bare_king::KNOWN_WIN;
pub(crate) use endgame::is_dead_draw;
pub(crate) use evaluator::{Evaluate, Evaluator, is_proven_draw};
#[cfg(feature = "cli")]
pub(crate) use features::{Extras, FeatureSet};
pub(crate) use network::Network;
pub use network_file::NetworkError;
#[cfg(feature = "cli")]
pub(crate) use shape::Shape;
#[cfg(feature = "cli")]
pub(crate) use wdl::Scale;
pub(crate) use wdl::WdlModel;
#[cfg(feature = "cli")]
pub(crate) use weights::Weights;
