//! Says in words why a move is illegal.

use super::lookup::find;
use crate::board::{Kind, Square};
use crate::position::Position;

/// Why a move is illegal, or `None` if it is legal.
pub fn why_illegal(
    position: &impl Position,
    from: Square,
    to: Square,
    promotion: Option<Kind>,
) -> Option<String> {
    find(position, from, to, promotion)
        .is_none()
        .then(|| format!("no piece can move from {from} to {to}"))
}
