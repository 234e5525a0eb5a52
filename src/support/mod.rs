//! What any fast program needs. It knows nothing of chess.

#[cfg(feature = "cli")]
pub(crate) mod affinity;
#[cfg(feature = "cli")]
pub(crate) mod archive;
pub(crate) mod cancel;
#[cfg(feature = "cli")]
pub(crate) mod chart;
pub(crate) mod cpu;
pub(crate) mod crew;
#[cfg(feature = "cli")]
pub(crate) mod files;
pub(crate) mod host;
#[cfg(feature = "cli")]
pub(crate) mod journal;
pub(crate) mod memory;
#[cfg(any(feature = "serve", feature = "syzygy"))]
pub(crate) mod open_files;
#[cfg(feature = "cli")]
pub(crate) mod parallel;
pub(crate) mod text;
pub(crate) mod vectors;
