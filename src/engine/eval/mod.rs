//! Static evaluation. Every score here is from the side to move, on a scale where 400 more
//! multiplies the odds by e.

mod accumulator;
mod bare_king;
pub(crate) mod derived;
mod evaluator;
pub(crate) mod features;
mod hand;
pub(crate) mod network;
mod network_file;
#[cfg(test)]
mod tests;
mod wdl;

pub(crate) use bare_king::WON;
pub(crate) use evaluator::{Evaluate, Evaluator};
pub(crate) use network::Network;
pub use network_file::NetworkError;
pub(crate) use wdl::WdlModel;
