//! Polyglot opening books.

mod book;
mod keys;

pub(crate) use book::Book;
