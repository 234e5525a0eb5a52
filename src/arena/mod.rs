//! Matches between two players, and what their results prove.

mod adjudication;
mod openings;
mod random_openings;
mod runner;
mod scoresheet;
mod sprt;
mod standings;
mod statistics;

pub(crate) use adjudication::{Adjudication, DrawRule, ResignRule};
pub(crate) use openings::{Openings, Selection};
pub(crate) use runner::{Match, Rules};
pub(crate) use scoresheet::Scoresheet;
pub(crate) use sprt::{Hypothesis, Sprt};
pub(crate) use standings::Standings;
pub(crate) use statistics::Estimate;
