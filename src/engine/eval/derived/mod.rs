//! Evaluation for any army. It knows no piece by name: values, square preferences and pawn paths
//! all come from how the pieces move.

mod balance;
mod camp;
mod king;
mod pawns;

pub(crate) use balance::evaluate;
