//! Files and messages, and the plain scores and limits that they carry.

pub mod epd;
pub mod pgn;
pub mod polyglot;
pub(crate) mod score;
pub(crate) mod uci;
