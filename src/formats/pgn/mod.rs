//! Portable Game Notation. A [`Reader`] streams games from any file; a [`Record`] holds one, with
//! its tags, comments and variations, and prints as PGN.
//!
//! ```
//! use tabiya::pgn::Reader;
//!
//! let text = "[White \"Réti\"]\n1.Nf3 {Flexible.} (1.e4!?) 1...d5 *";
//! for record in Reader::new(text.as_bytes()) {
//!     let record = record?;
//!     assert_eq!((record.tag("White"), record.moves().len()), (Some("Réti"), 2));
//!     assert!(record.to_string().contains("1. Nf3 { Flexible. } ( 1. e4 $5 ) 1... d5 *"));
//! }
//! # Ok::<(), tabiya::pgn::ReadError>(())
//! ```

mod builder;
mod commands;
mod date;
mod draft;
mod error;
mod format;
mod header;
mod lexer;
mod line;
mod reader;
mod record;
#[cfg(feature = "cli")]
mod stored;
mod tag;
#[cfg(feature = "serve")]
mod tree;
mod word;
mod writer;

#[cfg(feature = "cli")]
pub(crate) use date::exported as exported_date;
pub use error::{Fault, ReadError};
pub(crate) use format::Format;
pub use line::{Line, LineId, Ply};
pub use reader::Reader;
pub use record::Record;
#[cfg(feature = "cli")]
pub(crate) use stored::StoredGame;
#[cfg(feature = "serve")]
pub(crate) use tree::MoveTree;
