//! `tabiya net import`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use crate::engine::eval::WdlModel;
use crate::front::cli::args::VariantArgs;
use crate::front::cli::files::open_text;
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::Verdict;
use crate::tools::train::{DataFile, import};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// PGN files with comments such as {+0.31/12 0.05s}, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The data file, which is created or appended to
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Take scores only from players whose name holds this text
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// The network that played, whose scale the scores are on [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let model = super::teacher::choose(args.net.as_deref())?
        .map_or(WdlModel::HAND_SET, |network| network.wdl);
    let cannot_write = || format!("cannot write to {}", args.output.display());
    // A mistyped name must not leave half of the files imported.
    args.files.iter().try_for_each(|path| open_text(path).map(drop))?;
    let mut file = DataFile::open(&args.output).with_context(cannot_write)?;
    let (mut imported, mut skipped, mut verdict) = (0, BTreeMap::new(), Verdict::Clean);
    for path in &args.files {
        let mut games = GameFile::new(path, open_text(path)?, &VariantArgs::default())?;
        while let Some(record) = games.next_sound()? {
            match import(&record, args.player.as_deref().unwrap_or(""), model) {
                Ok(game) => {
                    file.append(&game).with_context(cannot_write)?;
                    imported += 1;
                }
                Err(reason) => *skipped.entry(reason).or_insert(0) += 1,
            }
        }
        if games.faulty > 0 {
            verdict = Verdict::Faulty;
        }
    }
    writeln!(io::stdout(), "{imported} games imported")?;
    for (reason, count) in skipped {
        writeln!(io::stdout(), "{count} skipped: {reason}")?;
    }
    Ok(verdict)
}
