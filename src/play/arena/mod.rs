//! Matches between two players, and what their results prove.

mod runner;
mod scoresheet;
mod sprt;
mod standings;
mod statistics;

pub(crate) use runner::{Match, Rules};
pub(crate) use scoresheet::Scoresheet;
pub(crate) use sprt::{Hypothesis, Sprt};
pub(crate) use standings::Standings;
pub(crate) use statistics::Estimate;
