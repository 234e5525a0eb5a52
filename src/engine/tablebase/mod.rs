//! Syzygy endgame tablebases.

#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod adapter;
mod error;
mod probe;
mod root;
mod wdl;

pub use error::TablebaseError;
pub(crate) use probe::Tablebase;
pub(crate) use root::{RootMoves, rank_root_moves};
pub(crate) use wdl::Outlook;
pub use wdl::Wdl;
