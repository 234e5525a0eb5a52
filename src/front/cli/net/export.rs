//! `tabiya net export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::front::cli::distinct::NamedFiles;
use crate::front::cli::files;
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::variant::Variant;
use crate::support::files::draft;
use crate::tools::train::{for_each_game, text, viri};

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Data files of chess
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// A file that does not exist yet
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Its format
    #[arg(long)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line FEN | score | result for each quiet position
    Text,
    /// Whole games in viriformat
    Viri,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    let named = NamedFiles::default().reads("the input", &args.files);
    named.writes("--output", Some(&args.output)).check()?;
    let name = args.output.display();
    ensure!(!args.output.exists(), "{name} exists already; give a new name");
    let cannot_write = || format!("cannot write {name}");
    let mut output = BufWriter::new(draft(&args.output).with_context(cannot_write)?);
    let (mut positions, mut verdict) = (anyhow::Ok(0), Verdict::Clean);
    for path in &args.files {
        let read = for_each_game(files::open(path)?, &Variant::Chess, |game| {
            let Ok(so_far) = positions else { return };
            let written = match args.format {
                Format::Text => text::write(&game, &mut output).map_err(Into::into),
                Format::Viri => viri::write(&game, &mut output),
            };
            positions = written.map(|count| so_far + count);
        });
        let damaged = read.with_context(|| format!("cannot read {}", path.display()))?;
        if damaged > 0 {
            complain(format_args!("{}: {damaged} damaged bytes were skipped", path.display()));
            verdict = Verdict::Faulty;
        }
    }
    let positions = positions.with_context(cannot_write)?;
    let file = output.into_inner().map_err(io::IntoInnerError::into_error);
    file.and_then(|file| file.commit()).with_context(cannot_write)?;
    writeln!(io::stdout(), "{positions} positions exported")?;
    Ok(verdict)
}
