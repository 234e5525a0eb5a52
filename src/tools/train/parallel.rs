//! Playing games and training on several threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::sync_channel;
use std::{io, thread};

use super::data::{DataFile, ScoredGame};
use super::self_play::{SERIES, SelfPlay};
use crate::rules::board::zobrist::scramble;
use crate::support::cancel::Cancel;
use crate::support::crew::STACK_BYTES;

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

/// Gives each worker a thread, and deals out the numbers below `jobs`. A worker ends when it has no
/// result, and all end when `collect` breaks or fails.
pub(crate) fn in_parallel<W: Send, R: Send, E: From<io::Error>>(
    workers: Vec<W>,
    jobs: u64,
    work: impl Fn(&mut W, u64) -> Option<R> + Sync,
    mut collect: impl FnMut(R) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let next = AtomicU64::new(0);
    let take_job = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&job| job < jobs);
    thread::scope(|scope| {
        let (sender, results) = sync_channel(16);
        for mut worker in workers {
            let (sender, work) = (sender.clone(), &work);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                while let Some(result) = take_job().and_then(|job| work(&mut worker, job))
                    && sender.send(result).is_ok()
                {}
            })?;
        }
        drop(sender);
        for result in results {
            if collect(result)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Does some jobs on this thread and on others, and returns the results in any order.
pub(super) fn share_out<J: Send, R: Send>(
    jobs: Vec<J>,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().expect("taking a job cannot panic").next();
    let run = || std::iter::from_fn(next).map(&work).collect::<Vec<_>>();
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, run)).collect();
        let own = run();
        others
            .into_iter()
            .flat_map(|other| other.join().expect("no job panics"))
            .chain(own)
            .collect()
    })
}
