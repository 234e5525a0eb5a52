//! `tabiya net train`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};

use super::plot::losses_svg;
use super::target::{TargetArgs, fraction};
use crate::engine::eval::{FeatureSet, Network, Shape};
use crate::front::cli::args::{self, VariantArgs};
use crate::front::cli::files::{create, open, replace};
use crate::front::cli::marked_file::PLOT;
use crate::front::cli::terminal::{Verdict, all_cores, complain, progress_bar};
use crate::tools::train::{Dataset, Losses, Recipe, Target, Trainer, experience};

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
    /// Finish that network on slow games: one pass in small steps, with a target that looks far ahead
    #[arg(long, requires = "from")]
    finish: bool,
    /// Hidden neurons, a multiple of 32 [default: those of --from, or 128]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Output layers, chosen by the number of pieces [default: those of --from, or 1]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// Passes over the data [default: 3, or up to 20 for a new network with few games; in a finish, 1]
    #[arg(long)]
    epochs: Option<NonZeroUsize>,
    /// Positions in each step [default: 8192, or fewer with few games; in a finish, at most 4096]
    #[arg(long)]
    batch: Option<NonZeroUsize>,
    /// The highest learning rate [default: 0.0025, and less the more --from has learned; in a finish, 0.00001]
    #[arg(long, value_parser = fraction)]
    rate: Option<f32>,
    #[command(flatten)]
    target: TargetArgs,
    /// A larger miss, in expected points, pulls no harder than this one [default: 0.2; in a finish, 1]
    #[arg(long, value_name = "MISS", value_parser = fraction)]
    huber: Option<f32>,
    /// Measure the loss and fit the WDL model on these games [default: one in fifty of the others]
    #[arg(long, value_name = "FILE")]
    held_out: Option<PathBuf>,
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
    fn recipe(&self, shape: Shape, from: Option<&Network>, positions: u64) -> Recipe {
        let experience = from.map_or(0, experience);
        let mut recipe =
            Recipe::new(shape, experience, positions, self.seed).starting_from(from, positions);
        if experience == 0 {
            recipe.epochs =
                (ENOUGH_TO_SEE / positions.max(1)).clamp(recipe.epochs as u64, 20) as usize;
        }
        if self.finish {
            recipe = recipe.for_finish();
        }
        recipe.epochs = self.epochs.map_or(recipe.epochs, NonZeroUsize::get);
        recipe.batch = self.batch.map_or(recipe.batch, NonZeroUsize::get);
        recipe.rate = self.rate.unwrap_or(recipe.rate);
        recipe.loss.huber = self.huber.unwrap_or(recipe.loss.huber);
        recipe
    }
}

/// Random weights need about this many positions, counting every pass, to settle.
const ENOUGH_TO_SEE: u64 = 30_000_000;

struct Run {
    trainer: Trainer,
    epochs: usize,
    /// The positions in a pass.
    positions: usize,
    /// What the network will have learned from in all.
    experience: u64,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    ensure!(!args.output.exists(), "{} exists, and is never overwritten", args.output.display());
    args.plot.as_deref().map(|path| PLOT.check(path)).transpose()?;
    let checkpoint = args.output.with_added_extension("checkpoint");
    let scratch = tempfile::tempdir();
    let Run { mut trainer, epochs, positions, experience } =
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
            PLOT.write(path, losses_svg(trainer.history())?)?;
        }
    }
    let network = trainer.network(experience).context("the trained network cannot be used")?;
    complain(format_args!("with its weights rounded: held out {:.6}", trainer.loss_of(&network)));
    create(&args.output, network.to_bytes())?;
    std::fs::remove_file(&checkpoint)?;
    let (hidden, even) = (network.shape.hidden, network.wdl.even_score(24));
    writeln!(
        io::stdout(),
        "{}: {hidden} neurons; with 24 pieces, its raw score {even:.0} is shown as +1.00",
        args.output.display()
    )?;
    Ok(Verdict::Clean)
}

fn prepare(args: &Args, scratch: Option<&Path>) -> anyhow::Result<Run> {
    let variant = args.variant.chosen()?.unwrap_or_default();
    let load = |path: &PathBuf| super::teacher::choose(Some(path), &variant);
    let from = args.from.as_ref().map(load).transpose()?.flatten();
    let (features, old) = (FeatureSet::of(&variant), from.as_ref().map(|from| from.shape));
    let hidden = args.hidden.or(old.map(|old| old.hidden)).unwrap_or(128);
    let buckets = args.buckets.or(old.map(|old| old.buckets)).unwrap_or(1);
    let shape =
        Shape::new(&features, features.extras(), hidden, buckets).map_err(anyhow::Error::msg)?;
    let files = args.data.iter().map(|path| rereadable(path, scratch));
    let usual = Target::of(&variant);
    let target = args.target.applied_to(if args.finish { usual.for_finish() } else { usual });
    let mut data = Dataset::open(
        &files.collect::<Result<Vec<_>, _>>()?,
        &variant,
        target,
        args.memory.get().saturating_mul(1 << 20),
    )?;
    args.held_out.iter().try_for_each(|path| data.measure_on(path))?;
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
    let known = from.as_deref().map_or(0, experience);
    let (recipe, experience) =
        (args.recipe(shape, from.as_deref(), data.plies), known.saturating_add(data.plies));
    let trainer =
        Trainer::new(recipe, data, from.as_deref(), threads).map_err(anyhow::Error::msg)?;
    Ok(Run { trainer, epochs: recipe.epochs, positions: training, experience })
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
