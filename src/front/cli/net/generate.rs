//! `tabiya net generate`.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Instant;

use anyhow::Context;

use crate::engine::search::STACK_BYTES;
use crate::front::cli::args;
use crate::front::cli::terminal::{Verdict, all_cores, cancel_on_interrupt, progress_bar};
use crate::rules::board::zobrist::scramble;
use crate::support::cancel::Cancel;
use crate::tools::train::{DataFile, ScoredGame, SelfPlay};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// The data file, which is created or appended to
    output: PathBuf,
    /// How many games to add; Ctrl-C stops sooner and keeps every finished game
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    /// Each move finishes the iteration that passes this many positions
    #[arg(long, default_value = "500")]
    nodes: NonZeroU64,
    /// The network to play with, or `none` for the hand-set evaluation [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// Makes the games repeatable; give each machine its own [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let network = super::teacher::choose(args.net.as_deref())?;
    let cannot_write = || format!("cannot write to {}", args.output.display());
    let mut file = DataFile::open(&args.output).with_context(cannot_write)?;
    // The file's length is part of the seed, so that a second run does not repeat the first.
    let first_seed = scramble(scramble(args.seed.unwrap_or_else(rand::random)) ^ file.len()?);
    let (cancel, next_game) = (cancel_on_interrupt()?, AtomicU64::new(0));
    let next_seed =
        || Some(next_game.fetch_add(1, Ordering::Relaxed)).filter(|&game| game < args.games);
    let next_seed = &|| next_seed().map(|game| first_seed.wrapping_add(game));
    let summary = thread::scope(|scope| {
        let (sender, games) = sync_channel(16);
        for _ in 0..args.threads.unwrap_or_else(all_cores) {
            let (player, sender, cancel) =
                (SelfPlay::new(network.clone(), args.nodes.get())?, sender.clone(), &cancel);
            let work = move || play(player, next_seed, cancel, &sender);
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .context("cannot start a thread")?;
        }
        drop(sender);
        record(games, &mut file, args.games).with_context(cannot_write)
    })?;
    writeln!(io::stdout(), "{summary}")?;
    Ok(Verdict::Clean)
}

/// Plays until the seeds run out, the run is cancelled or nobody records the games.
fn play(
    mut player: SelfPlay,
    next_seed: &dyn Fn() -> Option<u64>,
    cancel: &Cancel,
    sender: &SyncSender<ScoredGame>,
) {
    while let Some(game) = next_seed().and_then(|seed| player.play(seed, cancel)) {
        if sender.send(game).is_err() {
            break;
        }
    }
}

fn record(games: Receiver<ScoredGame>, file: &mut DataFile, wanted: u64) -> io::Result<String> {
    let (bar, started, mut positions) = (progress_bar(wanted), Instant::now(), 0);
    let describe = |positions: usize| {
        format!(
            "{positions} positions, {:.0} a second",
            positions as f64 / started.elapsed().as_secs_f64()
        )
    };
    for game in games {
        file.append(&game)?;
        positions += game.plies.len();
        bar.inc(1);
        bar.set_message(describe(positions));
    }
    let summary = format!("{} games, {}", bar.position(), describe(positions));
    bar.finish_and_clear();
    Ok(summary)
}
