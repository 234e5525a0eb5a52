//! Polyglot opening books.

mod keys;
mod polyglot;

pub(crate) use polyglot::Book;
