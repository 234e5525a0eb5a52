//! Evaluation for any variant. It knows no piece by name: values, square preferences and pawn paths
//! all come from how the pieces move.

mod king;
mod pawns;
mod side;
mod total;

pub(crate) use total::evaluate;
