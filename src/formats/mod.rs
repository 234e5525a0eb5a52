//! Files and messages, and the plain scores and limits that they carry.

pub(crate) mod epd;
pub(crate) mod limits;
pub mod pgn;
pub(crate) mod polyglot;
pub(crate) mod report;
pub(crate) mod uci;
