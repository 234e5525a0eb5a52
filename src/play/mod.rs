//! Players, and the games and matches between them.

#[cfg(feature = "cli")]
pub(crate) mod adjudication;
#[cfg(feature = "cli")]
pub(crate) mod arena;
#[cfg(any(feature = "cli", web_worker))]
pub(crate) mod openings;
pub(crate) mod player;
