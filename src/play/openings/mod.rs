//! Where games start, for matches, self-play and `genfens`.

mod book;
#[cfg(feature = "cli")]
mod quiet;
#[cfg(feature = "cli")]
mod source;
mod varied;

pub(crate) use book::Book;
#[cfg(feature = "cli")]
pub(crate) use source::{Openings, Order, Selection};
pub(crate) use varied::RandomMoves;
