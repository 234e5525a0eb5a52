//! `tabiya net import`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::engine::eval::WdlModel;
use crate::front::cli::args::{TextArgs, VariantArgs};
use crate::front::cli::distinct::NamedFiles;
use crate::front::cli::files;
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::variant::Variant;
use crate::support::text::{Line, Lines};
use crate::tools::train::{Importer, text, viri};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Files, OpenBench's archives, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The data file, which is created or appended to
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// The format of the files
    #[arg(long, default_value = "pgn")]
    format: Format,
    /// Take scores only from players whose name holds this text; needed if several have scores
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// The network that played, whose scale the scores are on [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Games with comments such as {+0.31/12 0.05s}
    Pgn,
    /// A line FEN | score | result for each position
    Text,
    /// Whole games in viriformat
    Viri,
}

/// In bytes, and far more than a FEN takes.
const LONGEST_LINE: usize = 1024;

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let named = NamedFiles::default().reads("the input", &args.files).reads("--net", &args.net);
    named.writes("--output", Some(&args.output)).check()?;
    let is_plain = args.player.is_none() && args.net.is_none();
    ensure!(args.format == Format::Pgn || is_plain, "--player and --net are for PGN");
    let model = super::teacher::choose(args.net.as_deref(), &Variant::Chess)?
        .map_or(WdlModel::HAND_SET, |network| network.wdl);
    // A mistyped name must not leave half of the files imported.
    for path in &args.files {
        let is_pipe = path == "-" || (path.exists() && !path.is_file() && !path.is_dir());
        if !is_pipe {
            files::open(path)?;
        }
        if !is_pipe && args.format != Format::Viri {
            args.text.open(path)?;
        }
    }
    let mut importer = Importer::new(&args.output, args.player.as_deref(), model);
    let mut verdict = Verdict::Clean;
    for path in &args.files {
        let is_sound = match args.format {
            Format::Pgn => import_pgn(path, args.text, &mut importer)?,
            Format::Text => import_text(path, args.text, &mut importer)?,
            Format::Viri => import_viri(path, &mut importer)?,
        };
        if !is_sound {
            verdict = Verdict::Faulty;
        }
    }
    importer.finish()?;
    let unit = if args.format == Format::Text { "positions" } else { "games" };
    writeln!(io::stdout(), "{} {unit} imported", importer.imported)?;
    for (reason, count) in importer.skipped {
        writeln!(io::stdout(), "{count} skipped: {reason}")?;
    }
    Ok(verdict)
}

/// Each of these says whether the whole file was sound.
fn import_pgn(path: &Path, text: TextArgs, importer: &mut Importer) -> anyhow::Result<bool> {
    let mut games = GameFile::open(path, text, &VariantArgs::default())?.lossy();
    while let Some(record) = games.next_sound()? {
        importer.offer(&record)?;
    }
    Ok(games.faulty == 0)
}

/// The first bad line ends it, since a file of another kind would have millions.
fn import_text(path: &Path, args: TextArgs, importer: &mut Importer) -> anyhow::Result<bool> {
    for (line, number) in Lines::of_file(args.open(path)?, LONGEST_LINE).zip(1_u64..) {
        let game = match line.map_err(|error| args.cannot_read(path, error))? {
            Line::Text(line) if line.trim().is_empty() => continue,
            Line::Text(line) => text::read(&line),
            Line::TooLong => Err(format!("the line is over {LONGEST_LINE} bytes")),
        };
        match game {
            Ok(game) => importer.offer_scored(game)?,
            Err(problem) => return Ok(give_up(format!("{}:{number}: {problem}", path.display()))),
        }
    }
    Ok(true)
}

/// Its games have no marks, so nothing after a damaged one can be found.
fn import_viri(path: &Path, importer: &mut Importer) -> anyhow::Result<bool> {
    let mut source = files::open(path)?;
    for (game, number) in std::iter::from_fn(|| viri::read(&mut source).transpose()).zip(1_u64..) {
        match game {
            Ok(game) => importer.offer_scored(Some(game))?,
            Err(it) => return Ok(give_up(format!("{}: game {number}: {it:#}", path.display()))),
        }
    }
    Ok(true)
}

fn give_up(problem: String) -> bool {
    complain(format_args!("{problem}; the rest of the file is left out"));
    false
}
