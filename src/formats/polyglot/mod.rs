//! Polyglot opening books.
//!
//! ```
//! use tabiya::Chess;
//! use tabiya::polyglot::{self, Book};
//!
//! let start = Chess::default();
//! let key = polyglot::key(&start, None);
//! assert_eq!(key, 0x463b_9618_1691_fc9c);
//!
//! // One entry: e2e4, with weight 5.
//! let book = Book::from_bytes([key.to_be_bytes(), [3, 28, 0, 5, 0, 0, 0, 0]].concat())?;
//! let moves = book.moves(&start, None);
//! assert_eq!((moves[0].0.to_string(), moves[0].1), ("e2e4".into(), 5));
//! assert_eq!(Book::choose(&moves), Some(moves[0].0));
//! # Ok::<(), std::io::Error>(())
//! ```

mod book;
mod keys;

pub use book::{Book, key};
