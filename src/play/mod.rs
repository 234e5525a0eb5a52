//! Players, and the games and matches between them.

#[cfg(feature = "cli")]
pub(crate) mod adjudication;
#[cfg(feature = "cli")]
pub(crate) mod arena;
pub(crate) mod openings;
pub(crate) mod player;
