//! What every kind of position offers, and the state and FEN syntax that they share.

mod dropped_rights;
mod ending;
mod fen;
mod flip;
mod pocket;
mod setup;
mod sink;
mod traits;

pub(crate) use dropped_rights::DroppedRights;
pub use ending::GameValue;
pub(crate) use ending::{EndRule, GameEnd};
pub use fen::FenError;
pub(crate) use fen::check_kings_and_pawns;
pub(crate) use fen::{CastlingStyle, FenDialect};
pub(crate) use flip::flipped_fen;
pub use pocket::Pocket;
pub use setup::Undo;
pub(crate) use setup::{EnPassant, Record, Setup, castling_king};
pub(crate) use sink::{Scope, Sink};
pub use traits::Position;
pub(crate) use traits::{Rules, STANDARD_LETTERS, Sealed, kind_of};
