//! Where games start, for matches, self-play and `genfens`.

mod book;
mod quiet;
mod source;
mod varied;

pub(crate) use book::Book;
pub(crate) use source::{Openings, Order, Selection};
pub(crate) use varied::RandomMoves;
