//! What every kind of position offers, and the state and FEN syntax that they share.

mod fen;
mod setup;
mod sink;
mod traits;

pub use fen::FenError;
pub(crate) use fen::{CastlingStyle, FenDialect};
pub use setup::Undo;
pub(crate) use setup::{EnPassant, Record, Setup};
pub(crate) use sink::{Scope, Sink};
pub use traits::Position;
pub(crate) use traits::{Rules, STANDARD_LETTERS, Sealed};
