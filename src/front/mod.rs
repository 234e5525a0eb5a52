//! The front ends, which parse, call and print. Only `cli`, `fuzzing` and `python` know of the others.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "serve")]
mod server;
pub(crate) mod uci;
