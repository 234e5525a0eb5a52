//! Evaluation for any variant. It knows no piece by name: values, square preferences and pawn paths
//! all come from how the pieces move. Nor does it know a variant: each part of the rules adds a term.

mod endings;
mod explosions;
mod king;
mod losing;
mod pawns;
mod side;
mod total;

pub(crate) use total::evaluate;
