//! Explains a variant to someone who knows chess, from its rules alone.

mod new_piece;
mod rule_set;
mod variant;

pub(crate) use new_piece::NewPiece;
pub(crate) use variant::Guide;
