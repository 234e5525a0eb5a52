//! Matches and tournaments, and what their results prove.
//!
//! A [`Match`] plays the games of a [`Schedule`] and hands over a [`Scoresheet`] for each. Their
//! results go to the [`Standings`], from which come Elo, the [`Sprt`] and the [`ratings()`].

mod fingerprints;
mod game_result;
mod journal;
mod linear;
mod match_file;
mod named_standings;
mod ratings;
mod roster;
mod runner;
mod schedule;
mod scoresheet;
mod sprt;
mod standings;
mod statistics;
mod torn_game;

pub(crate) use fingerprints::Fingerprints;
pub(crate) use game_result::GameResult;
pub(crate) use journal::{Conditions, Journal, JournalError};
pub(crate) use match_file::{Existing, MatchFile, Terms};
pub(crate) use named_standings::NamedStandings;
pub(crate) use ratings::{Anchor, Rating, ratings};
pub(crate) use runner::{Match, News, Rules, conditions, describe_limits};
pub(crate) use schedule::{Format, GameSet, Schedule};
pub(crate) use scoresheet::{PgnStyle, Scoresheet};
pub(crate) use sprt::{EloModel, Hypothesis, Sprt};
pub(crate) use standings::{Standings, Tally};
pub(crate) use statistics::{Estimate, Pentanomial, Z_95};
