//! Perft: the number of move sequences of a given length, which is how move generators are
//! checked and timed. Draw rules play no part.
//!
//! ```
//! use tabiya::{AnyPosition, perft};
//!
//! let start = AnyPosition::default();
//! assert_eq!(perft::count(&start, 3, &perft::Options::default())?, 8902);
//! # Ok::<(), perft::PerftError>(())
//! ```

mod cache;
mod counter;
mod divide;
mod jobs;
mod options;
#[cfg(feature = "cli")]
mod statistics;

pub(crate) use divide::divide_until;
#[cfg(feature = "cli")]
pub(crate) use divide::divide_watched;
pub use divide::{Divide, count, divide};
#[cfg(feature = "cli")]
pub(crate) use jobs::Watcher;
pub use options::{MAX_DEPTH, Options, PerftError};
#[cfg(feature = "cli")]
pub(crate) use statistics::{Statistics, statistics};
