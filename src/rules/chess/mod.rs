//! Standard chess and Chess960, with moves generated legal from check and pin masks.

mod bulk_counter;
mod castling;
mod generate;
mod move_list;
mod position;
mod queries;
mod see;
mod start;
mod threats;

pub(crate) use bulk_counter::{BulkCounter, free_registers};
pub use move_list::{MoveList, Moves};
pub use position::Chess;
pub(crate) use start::STANDARD_FEN;
pub(crate) use threats::{attackers, lacks_mating_material};
