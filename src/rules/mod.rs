//! The rules of chess and its variants. They know nothing of scores or files.

pub(crate) mod board;
pub(crate) mod chess;
pub mod fairy;
pub(crate) mod game;
pub mod notation;
pub mod perft;
pub(crate) mod position;
pub(crate) mod variant;
