//! Why a game could not be read.

use std::{fmt, io};

use crate::support::text::EncodingError;

/// Why a [`Reader`](super::Reader) has no game to give.
///
/// ```
/// use tabiya::pgn::{ReadError, Reader};
///
/// let mut reader = Reader::new("1. e4 e5\n2. Ke3 *\n\n1. d4 *".as_bytes());
/// let Some(Err(ReadError::Game(fault))) = reader.next() else { panic!() };
/// assert_eq!((fault.game, fault.line, fault.at_move.as_deref()), (1, 2, Some("2. Ke3")));
/// assert!(reader.next().unwrap().is_ok());
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The source failed, and nothing more will be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One game is faulty. The reader goes on with the next.
    #[error("line {}: {}", .0.line, .0)]
    Game(Fault),
    /// A game has bytes that do not decode, so the file needs its [`Encoding`](crate::Encoding). The
    /// reader goes on with the next game.
    #[error(transparent)]
    Encoding(EncodingError),
}

/// What is wrong with a game, and where. It prints all but its line; see [`ReadError`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The game's place in the file, from 1.
    pub game: u64,
    /// The line of the file, from 1.
    pub line: u64,
    /// The move at fault, with its number, as in `46... Kg2`.
    pub at_move: Option<String>,
    /// The position in which that move was tried.
    pub fen: Option<String>,
    /// What is wrong.
    pub cause: String,
}

impl Fault {
    /// A fault that the reader has yet to place.
    pub(super) fn new(cause: impl ToString) -> Self {
        Self { game: 0, line: 0, at_move: None, fen: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}", self.game)?;
        if let Some(mv) = &self.at_move {
            write!(f, ", move {mv}")?;
        }
        write!(f, ": {}", self.cause)?;
        self.fen.iter().try_for_each(|fen| write!(f, " (position {fen})"))
    }
}
