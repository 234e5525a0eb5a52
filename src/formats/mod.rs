//! Files and messages, and the plain scores and limits that they carry.

pub mod epd;
pub(crate) mod limits;
pub mod pgn;
pub mod polyglot;
pub(crate) mod report;
pub(crate) mod uci;
