//! `tabiya ratings`: the crosstable of any games in PGN.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use super::crosstable::{Crosstable, NamedAnchor, repeats_line};
use crate::formats::pgn::{ReadError, Reader};
use crate::front::cli::args::{TextArgs, VariantArgs};
use crate::front::cli::pgn::FilterArgs;
use crate::front::cli::terminal::{Verdict, complain};
use crate::play::arena::NamedStandings;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// Games in PGN; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Fix one player's rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<NamedAnchor>,
    #[command(flatten)]
    rules: VariantArgs,
    #[command(flatten)]
    text: TextArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.rules.files().reads("the input", &args.files).check()?;
    let (variants, usual) = (args.rules.catalogue()?, args.rules.chosen()?.unwrap_or_default());
    let (mut games, mut verdict, mut skipped) = (NamedStandings::default(), Verdict::Clean, 0);
    let mut filter = args.filter.filter(&args.rules)?;
    for path in &args.files {
        let reader = Reader::with_variants(args.text.open(path)?, variants.clone(), usual.clone());
        for (record, number) in reader.outcomes().zip(1..) {
            match record {
                Ok(record) if !filter.admits(&record, number) => {}
                Ok(record) => skipped += u64::from(!games.add(&record)),
                Err(fault @ ReadError::Game(_)) => {
                    complain(format_args!("{}: {fault}", path.display()));
                    verdict = Verdict::Faulty;
                }
                Err(ReadError::Io(error)) => return Err(args.text.cannot_read(path, error)),
                Err(ReadError::Encoding(error)) => return Err(args.text.cannot_read(path, error)),
            }
        }
    }
    let NamedStandings { names, standings, .. } = &games;
    ensure!(standings.games() > 0, "there is no game with a result and two players' names");
    if skipped > 0 {
        complain(format_args!("note: {skipped} of the games lack a result or two players' names"));
    }
    let anchor = args.anchor.map(|anchor| anchor.among(names)).transpose()?;
    let (table, count) = (Crosstable::new(names, standings, anchor)?, standings.games());
    if args.json {
        let result = json!({ "games": count, "repeated_games": standings.repeats(), "ratings": table.to_json() });
        writeln!(io::stdout(), "{result:#}")?;
    } else {
        let text = format!("Games    {count}\n{}{table}", repeats_line(standings));
        io::stdout().write_all(text.as_bytes())?;
    }
    Ok(verdict)
}
