//! `tabiya net calibrate`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::engine::eval::Network;
use crate::front::cli::distinct::NamedFiles;
use crate::front::cli::files;
use crate::front::cli::terminal::Verdict;
use crate::rules::variant::Variant;
use crate::tools::train::{for_each_game, wdl_fit};

/// Fewer games leave the model to chance.
const FEWEST_GAMES: usize = 50;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Data files with long games of chess, scored by that network
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// A new file for the network with the fitted model [default: only compare its own with the games]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let named = NamedFiles::default().reads("the input", &args.files).reads("--net", &args.net);
    named.writes("--output", args.output.as_ref()).check()?;
    let network = super::teacher::choose(args.net.as_deref(), &Variant::Chess)?;
    let mut network = Network::from_bytes(&network.context("--net must be a network")?.to_bytes())?;
    let (mut observations, mut games) = (Vec::new(), 0);
    for path in &args.files {
        let read = for_each_game(files::open(path)?, &Variant::Chess, |game| {
            observations.extend(wdl_fit::observe(&game));
            games += 1;
        });
        read.with_context(|| format!("cannot read {}", path.display()))?;
    }
    ensure!(games >= FEWEST_GAMES, "{games} games are too few; it takes {FEWEST_GAMES}");
    if let Some(path) = &args.output {
        network.wdl = wdl_fit::fit(&observations, network.wdl.scale);
        files::create(path, network.to_bytes())?;
    }
    let mut output = io::stdout();
    writeln!(output, "{games} games. Wins, draws and losses in percent, for the side that leads:")?;
    writeln!(output, "Lead from  Positions    Predicted     Happened")?;
    for band in wdl_fit::compare(network.wdl, &observations) {
        let shares = |counts: [f64; 3]| {
            counts.map(|count| format!("{:4.0}", 100.0 * count / band.positions as f64)).concat()
        };
        let (lead, predicted) = (f64::from(band.centipawns) / 100.0, shares(band.predicted));
        writeln!(output, "{lead:9.2} {:10} {predicted} {}", band.positions, shares(band.happened))?;
    }
    Ok(Verdict::Clean)
}
