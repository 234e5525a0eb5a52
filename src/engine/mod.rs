//! Choosing a move: evaluation, search and tablebases. It knows no players, and never prints.

pub(crate) mod eval;
pub(crate) mod search;
pub(crate) mod tablebase;
