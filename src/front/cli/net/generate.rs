//! `tabiya net generate`.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;

use crate::front::cli::args::{self, VariantArgs};
use crate::front::cli::terminal::{Verdict, all_cores, cancel_on_interrupt, progress_bar};
use crate::tools::train::{DataFile, SelfPlay, generate};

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
    #[command(flatten)]
    variant: VariantArgs,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// Makes the games repeatable; give each machine its own [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let variant = args.variant.chosen()?.unwrap_or_default();
    let network = super::teacher::choose(args.net.as_deref(), &variant)?;
    let cannot_write = || format!("cannot write to {}", args.output.display());
    let mut file = DataFile::open(&args.output, &variant).with_context(cannot_write)?;
    let players = (0..args.threads.unwrap_or_else(all_cores))
        .map(|_| SelfPlay::new(&variant, network.clone(), args.nodes.get()))
        .collect::<Result<_, _>>()?;
    let (seed, cancel) = (args.seed.unwrap_or_else(rand::random), cancel_on_interrupt()?);
    let (bar, started, mut positions) = (progress_bar(args.games), Instant::now(), 0);
    let describe = |positions: usize| {
        let rate = positions as f64 / started.elapsed().as_secs_f64();
        format!("{positions} positions, {rate:.0} a second")
    };
    let record = |plies| {
        positions += plies;
        bar.inc(1);
        bar.set_message(describe(positions));
        ControlFlow::Continue(())
    };
    generate(players, &mut file, seed, args.games, &cancel, record).with_context(cannot_write)?;
    let games = bar.position();
    bar.finish_and_clear();
    writeln!(io::stdout(), "{games} games, {}", describe(positions))?;
    Ok(Verdict::Clean)
}
