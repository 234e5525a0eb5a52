//! `tabiya net train`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};

use super::plot::losses_svg;
use crate::engine::eval::{FeatureSet, Network};
use crate::front::cli::args::{self, VariantArgs};
use crate::front::cli::files::{open, replace};
use crate::front::cli::plot_file::{check_plot, write_plot};
use crate::front::cli::terminal::{Verdict, all_cores, complain, progress_bar};
use crate::tools::train::{Dataset, Losses, Recipe, Shape, Target, Trainer};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Data files, from any number of machines
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network file to make. After a kill, the same command goes on from FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Start from this network instead of random weights
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// Hidden neurons, a multiple of 32 [default: those of --from, or 128]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Output layers, chosen by the number of pieces [default: those of --from, or 1]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// Passes over the data [default: 20, or 2 with --from]
    #[arg(long)]
    epochs: Option<NonZeroUsize>,
    /// Positions in each step
    #[arg(long, default_value = "4096")]
    batch: NonZeroUsize,
    /// The learning rate at the start [default: 0.002, or 0.0004 with --from]
    #[arg(long, value_parser = fraction)]
    rate: Option<f32>,
    /// The game result's share of each target; the search's score has the rest
    #[arg(long, default_value_t = 0.04, value_parser = fraction)]
    result_share: f32,
    /// Make the target a λ-return: the later scores and the result, fading by this much each ply
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    lambda: f32,
    /// Use the Huber loss: a larger miss, in expected points, pulls no harder than this one
    #[arg(long, value_name = "MISS", default_value_t = 1.0, value_parser = fraction)]
    huber: f32,
    /// The most memory for positions, at 64 bytes each; more are read from the files in parts
    #[arg(long, value_name = "MB", default_value = "3072")]
    memory: NonZeroUsize,
    /// Draw the losses as SVG, after every pass
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    variant: VariantArgs,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// Decides the first weights and the order of positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Args {
    /// The passes and the learning rate. A trained network gets less of both, or it would forget
    /// the games that it came from and learn the noise of the new ones.
    fn schedule(&self) -> (usize, f32) {
        let (epochs, rate) = if self.from.is_some() { (2, 0.0004) } else { (20, 0.002) };
        (self.epochs.map_or(epochs, NonZeroUsize::get), self.rate.unwrap_or(rate))
    }
}

pub(super) fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("it must be a number from 0 to 1")
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    ensure!(!args.output.exists(), "{} exists, and is never overwritten", args.output.display());
    args.plot.as_deref().map(check_plot).transpose()?;
    let checkpoint = args.output.with_added_extension("checkpoint");
    let scratch = tempfile::tempdir();
    let (mut trainer, positions) =
        prepare(args, scratch.as_ref().ok().map(|folder| folder.path()))?;
    if checkpoint.exists() {
        let resumed = trainer.resume(&std::fs::read(&checkpoint)?);
        resumed.map_err(|why| {
            anyhow!("cannot go on from {}: {why}; delete it to start again", checkpoint.display())
        })?;
        complain(format_args!("going on after epoch {}", trainer.history().len()));
    }
    // Writing one now finds a bad path before any time is spent.
    replace(&checkpoint, trainer.checkpoint())?;
    let (epochs, _) = args.schedule();
    for epoch in trainer.history().len() + 1..=epochs {
        let (bar, started) = (progress_bar(positions as u64), Instant::now());
        let Losses { training, validation } =
            trainer.run_epoch(&mut |batch| bar.inc(batch as u64))?;
        bar.finish_and_clear();
        let rate = positions as f64 / started.elapsed().as_secs_f64();
        complain(format_args!(
            "epoch {epoch}: loss {training:.6}, held out {validation:.6}, {rate:.0} positions a second"
        ));
        replace(&checkpoint, trainer.checkpoint())?;
        if let Some(path) = &args.plot {
            write_plot(path, losses_svg(trainer.history())?)?;
        }
    }
    let network = trainer.network().context("the trained network cannot be used")?;
    replace(&args.output, network.to_bytes())?;
    std::fs::remove_file(&checkpoint)?;
    let (hidden, even) = (network.hidden(), network.wdl.even_score(24));
    writeln!(
        io::stdout(),
        "{}: {hidden} neurons; with 24 pieces, its raw score {even:.0} is shown as +1.00",
        args.output.display()
    )?;
    Ok(Verdict::Clean)
}

/// The trainer, and the number of positions in a pass.
fn prepare(args: &Args, scratch: Option<&Path>) -> anyhow::Result<(Trainer, usize)> {
    let variant = args.variant.chosen()?.unwrap_or_default();
    let load = |path: &PathBuf| super::teacher::choose(Some(path), &variant);
    let from = args.from.as_ref().map(load).transpose()?.flatten();
    let shape = Shape {
        inputs: FeatureSet::of(&variant).inputs(),
        hidden: args.hidden.or(from.as_deref().map(Network::hidden)).unwrap_or(128),
        buckets: args.buckets.or(from.as_deref().map(Network::buckets)).unwrap_or(1),
    };
    let (&Args { result_share, lambda, seed, .. }, (epochs, rate)) = (args, args.schedule());
    let recipe = Recipe {
        huber: args.huber,
        shape: shape.checked().map_err(anyhow::Error::msg)?,
        epochs,
        batch: args.batch.get(),
        rate,
        seed,
    };
    let files = args.data.iter().map(|path| rereadable(path, scratch));
    let target = Target { lambda, result_share, prior: None };
    let data = Dataset::open(
        &files.collect::<Result<Vec<_>, _>>()?,
        &variant,
        target,
        args.memory.get().saturating_mul(1 << 20),
    )?;
    for (path, bytes) in data.damage() {
        complain(format_args!(
            "{}: skipped {bytes} bytes of unfinished or damaged games",
            path.display()
        ));
    }
    let (training, held_out) = data.sizes();
    complain(format_args!(
        "{} games: {training} positions to train on, {held_out} held out",
        data.games
    ));
    let threads = args.threads.unwrap_or_else(all_cores).min(4 * all_cores());
    Ok((
        Trainer::new(recipe, data, from.as_deref(), threads).map_err(anyhow::Error::msg)?,
        training,
    ))
}

/// Each pass may read the data again, so what comes through a pipe is copied to a file.
fn rereadable(path: &Path, scratch: Option<&Path>) -> anyhow::Result<PathBuf> {
    if path.is_file() {
        return Ok(path.into());
    }
    let mut source = open(path)?;
    let mut copy =
        tempfile::NamedTempFile::new_in(scratch.context("there is no temporary folder")?)?;
    io::copy(&mut source, &mut copy).with_context(|| format!("cannot use {}", path.display()))?;
    Ok(copy.keep()?.1)
}
