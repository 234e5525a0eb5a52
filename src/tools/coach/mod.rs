//! What one player keeps getting wrong, over many games.

mod archive;
mod digest;
mod findings;
mod openings;
mod page;
mod played;
mod selection;
mod tables;

pub(crate) use archive::{Archive, REVIEWS_FILE};
pub(crate) use digest::USUAL_NODES;
pub(crate) use findings::Findings;
pub(crate) use page::page;
pub(crate) use played::Played;
#[cfg(feature = "serve")]
pub(crate) use played::Puzzle;
pub(crate) use selection::Selection;
pub(crate) use tables::summary;
