//! `tabiya net learn`.

use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::plot::progress_svg;
use super::target::{TargetArgs, fraction};
use crate::front::cli::args::{self, VariantArgs};
use crate::front::cli::files::replace;
use crate::front::cli::terminal::{Verdict, all_cores, complain, progress_bar};
use crate::rules::variant::Variant;
use crate::tools::learn::{Event, Learner, PLOT, Round, Settings, Stage, Start};
use crate::tools::train::{Losses, Target};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Holds the games, best.nnue and progress.svg. After a kill, the same command goes on
    folder: PathBuf,
    /// Stop once the folder has this many rounds [default: never]
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// The network that an empty folder starts from, or `none` for the hand-set evaluation
    /// [default: the built-in one]
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// Positions to play in each round [default: 30 million; in a variant, from half a million up]
    #[arg(long, value_name = "N")]
    positions: Option<NonZeroU64>,
    /// Each move finishes the iteration that passes this many nodes [default: 2500; in a variant, 500]
    #[arg(long)]
    nodes: Option<NonZeroU64>,
    /// The share of the positions that are played fast, at a fifth of those nodes
    /// [default: 0.9; in a variant, 0]
    #[arg(long, value_name = "SHARE", value_parser = fraction)]
    fast_share: Option<f32>,
    #[command(flatten)]
    target: TargetArgs,
    /// How many positions the first network has learned from; the more, the smaller the steps
    /// [default: what its file says]
    #[arg(long, value_name = "N")]
    prior: Option<u64>,
    /// Hidden neurons, a multiple of 32 [default: those of the first network]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Output layers, chosen by the number of pieces [default: those of the first network]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// Games of each test against the first network [default: a twentieth of the time]
    #[arg(long, value_name = "N")]
    test_games: Option<NonZeroU64>,
    /// Nodes for each move of those games [default: 30000; in a variant, 5000]
    #[arg(long, value_name = "N")]
    test_nodes: Option<NonZeroU64>,
    /// The most memory for positions, at 64 bytes each; more are read from the files in parts
    #[arg(long, value_name = "MB", default_value = "3072")]
    memory: NonZeroUsize,
    /// The most disk space for games; the oldest rounds' games are deleted to stay within it
    #[arg(long, value_name = "MB", default_value = "8192")]
    disk: NonZeroU64,
    #[command(flatten)]
    variant: VariantArgs,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// Decides the openings [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    fn settings(&self, variant: Variant) -> Settings {
        let (nodes, test_nodes, fast_share) =
            if let Variant::Fairy(_) = variant { (500, 5000, 0.0) } else { (2500, 30_000, 0.9) };
        Settings {
            target: self.target.applied_to(Target::of(&variant)),
            finish_target: self.target.applied_to(Target::of(&variant).for_finish()),
            variant,
            positions: self.positions.map(NonZeroU64::get),
            nodes: self.nodes.map_or(nodes, NonZeroU64::get),
            fast_share: self.fast_share.unwrap_or(fast_share),
            prior: self.prior,
            last_round: self.rounds,
            hidden: self.hidden,
            buckets: self.buckets,
            test_games: self.test_games.map(NonZeroU64::get),
            test_nodes: self.test_nodes.map_or(test_nodes, NonZeroU64::get),
            memory: self.memory.get().saturating_mul(1 << 20),
            disk: self.disk.get().saturating_mul(1 << 20),
            threads: self.threads.unwrap_or_else(all_cores).min(4 * all_cores()),
            seed: self.seed.unwrap_or_else(rand::random),
        }
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let variant = args.variant.chosen()?.unwrap_or_default();
    let first = super::teacher::choose(args.from.as_deref(), &variant)?;
    let start = if args.from.is_some() { Start::Chosen(first) } else { Start::Usual(first) };
    let plot = args.folder.join(PLOT);
    let mut learner = Learner::open(&args.folder, start, args.settings(variant))?;
    let mut bar = ProgressBar::hidden();
    loop {
        replace(&plot, progress_svg(learner.rounds())?)?;
        if args.rounds.is_some_and(|rounds| learner.rounds().len() >= rounds) {
            return Ok(Verdict::Clean);
        }
        let round = learner.run_round(&mut |event| show(&mut bar, event));
        bar.finish_and_clear();
        writeln!(io::stdout(), "round {}: {}", learner.rounds().len(), describe(&round?))?;
    }
}

fn show(bar: &mut ProgressBar, event: Event) {
    match event {
        Event::Began { round, stage, done, total } => {
            let (verb, unit) = match stage {
                Stage::Playing { nodes } => ("playing", format!("positions at {nodes} nodes")),
                Stage::Training => ("training on", "positions, counting every pass".into()),
                Stage::Testing => ("testing in", "games".into()),
            };
            let so_far = if done > 0 { format!("; going on after {done}") } else { String::new() };
            bar.finish_and_clear();
            complain(format_args!("round {round}: {verb} {total} {unit}{so_far}"));
            *bar = progress_bar(total).with_position(done);
        }
        Event::Advanced(amount) => bar.inc(amount),
        Event::Trained(Losses { training, validation }) => {
            bar.suspend(|| complain(format_args!("loss {training:.6}, held out {validation:.6}")));
        }
        Event::Notice(notice) => bar.suspend(|| complain(notice)),
    }
}

fn describe(round: &Round) -> String {
    let Round { core_hours, hidden, test_games, elo, margin, .. } = round;
    let verdict = if round.passed { "it is the new best.nnue" } else { "best.nnue stays" };
    let test = match test_games {
        0 => String::new(),
        games => {
            format!(", {elo:+.0} ± {margin:.0} Elo against the first network in {games} games")
        }
    };
    format!("{hidden} neurons{test}; {verdict}; {core_hours:.2} core-hours in all")
}
