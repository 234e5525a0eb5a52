//! What is wrong with another engine: its protocol, its rules, and how it gets through a game.

mod cases;
mod finding;
mod probe;
mod stages;

pub(crate) use finding::{Finding, Severity, Verdict};
pub(crate) use stages::check;
