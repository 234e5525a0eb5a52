//! Self-play on several threads, into one file.

use std::io;
use std::ops::ControlFlow;

use super::data::{DataFile, ScoredGame};
use super::self_play::{SERIES, SelfPlay};
use crate::rules::board::zobrist::scramble;
use crate::support::cancel::Cancel;
use crate::support::parallel::in_parallel;

/// Appends up to `games` games to a file, and tells `record` the length of each.
pub(crate) fn generate(
    players: Vec<SelfPlay>,
    file: &mut DataFile,
    seed: u64,
    games: u64,
    cancel: &Cancel,
    mut record: impl FnMut(usize) -> ControlFlow<()>,
) -> io::Result<()> {
    // The file's length is part of the seed, so that a second run does not repeat the first.
    let first_seed = scramble(scramble(seed) ^ file.len()?);
    let play = |player: &mut SelfPlay, series: u64| {
        let length = SERIES.min(games - series * SERIES) as usize;
        let played: Vec<_> =
            player.series(first_seed.wrapping_add(series), cancel).take(length).collect();
        (!played.is_empty()).then_some(played)
    };
    in_parallel(players, games.div_ceil(SERIES), play, |played: Vec<ScoredGame>| {
        played.iter().try_for_each(|game| file.append(game))?;
        Ok(played.iter().try_for_each(|game| record(game.plies.len())))
    })
}
