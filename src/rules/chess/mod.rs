//! Standard chess and Chess960, with moves generated legal from check and pin masks.

mod castling;
mod generate;
mod position;
mod see;
mod start;
mod threats;

pub use position::Chess;
pub(crate) use start::STANDARD_FEN;
pub(crate) use threats::{attackers, lacks_mating_material};
