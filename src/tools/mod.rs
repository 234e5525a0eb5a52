//! Jobs that are built on the engine and its players. They know nothing of terminals or HTTP.

#[cfg(feature = "cli")]
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod coach;
pub mod diagnose;
#[cfg(feature = "cli")]
pub(crate) mod filter;
#[cfg(feature = "serve")]
pub(crate) mod guide;
#[cfg(feature = "serve")]
pub(crate) mod hosting;
#[cfg(feature = "cli")]
pub(crate) mod learn;
mod pieces;
pub mod review;
#[cfg(feature = "serve")]
pub(crate) mod study;
#[cfg(feature = "cli")]
pub(crate) mod train;
#[cfg(feature = "cli")]
pub(crate) mod tune;
