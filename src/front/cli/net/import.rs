//! `tabiya net import`.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::engine::eval::WdlModel;
use crate::front::cli::args::{TextArgs, VariantArgs};
use crate::front::cli::distinct::NamedFiles;
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::Verdict;
use crate::rules::variant::Variant;
use crate::tools::train::Importer;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// PGN files with comments such as {+0.31/12 0.05s}, OpenBench's archives, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The data file, which is created or appended to
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Take scores only from players whose name holds this text; needed if several have scores
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// The network that played, whose scale the scores are on [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let named = NamedFiles::default().reads("the input", &args.files).reads("--net", &args.net);
    named.writes("--output", Some(&args.output)).check()?;
    let model = super::teacher::choose(args.net.as_deref(), &Variant::Chess)?
        .map_or(WdlModel::HAND_SET, |network| network.wdl);
    // A mistyped name must not leave half of the files imported.
    for path in &args.files {
        let is_pipe = path == "-" || (path.exists() && !path.is_file() && !path.is_dir());
        if !is_pipe {
            args.text.open(path)?;
        }
    }
    let mut importer = Importer::new(&args.output, args.player.as_deref(), model);
    let mut verdict = Verdict::Clean;
    for path in &args.files {
        let mut games = GameFile::open(path, args.text, &VariantArgs::default())?.lossy();
        while let Some(record) = games.next_sound()? {
            importer.offer(&record)?;
        }
        if games.faulty > 0 {
            verdict = Verdict::Faulty;
        }
    }
    importer.finish()?;
    writeln!(io::stdout(), "{} games imported", importer.imported)?;
    for (reason, count) in importer.skipped {
        writeln!(io::stdout(), "{count} skipped: {reason}")?;
    }
    Ok(verdict)
}
