//! Checks, counts and converts games.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::json;

use super::filter_args::FilterArgs;
use super::game_file::GameFile;
use crate::formats::pgn::Record;
use crate::formats::uci;
use crate::front::cli::args::{TextArgs, VariantArgs};
use crate::front::cli::terminal::{Verdict, complain};
use crate::rules::position::Position;
use crate::tools::filter::Filter;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// PGN files, which may be .zip, .gz, .bz2, .zst or .tar, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print every sound game in this form, instead of the counts
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// With --to pgn: leave these out
    #[arg(long, value_name = "WHAT", value_delimiter = ',', requires = "to")]
    strip: Vec<Part>,
    /// Print the counts as JSON, one object for each file
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    rules: VariantArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Comments,
    Variations,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// Export-format PGN, with every tag, comment and variation
    Pgn,
    /// The final position, one a line
    Fen,
    /// Every position of the main line, one a line
    Positions,
    /// The main line as a UCI position command, one a line
    Uci,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    games: u64,
    faulty: u64,
    /// If there is a filter.
    chosen: Option<u64>,
    /// In the main lines of the games that are sound and chosen.
    plies: u64,
}

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.rules.files().reads("the input", &args.files).check()?;
    let mut filter = args.filter.filter(&args.rules)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let (mut total, mut unread) = (Counts::default(), 0);
    for path in &args.files {
        match read_file(path, &args, &mut filter, &mut out)? {
            Ok(counts) => {
                counts.print(&path.to_string_lossy(), &args, &mut out)?;
                total.games += counts.games;
                total.faulty += counts.faulty;
                total.chosen = counts.chosen.map(|chosen| chosen + total.chosen.unwrap_or(0));
                total.plies += counts.plies;
            }
            Err(error) if args.files.len() == 1 => return Err(error),
            Err(error) => {
                complain(format_args!("error: {error:#}"));
                unread += 1;
            }
        }
        out.flush()?;
    }
    if args.files.len() > 1 && !args.json {
        total.print("total", &args, &mut out)?;
    }
    out.flush()?;
    ensure!(unread == 0, "{unread} of {} files could not be read", args.files.len());
    Ok(if total.faulty == 0 { Verdict::Clean } else { Verdict::Faulty })
}

/// A failure to write ends the command; a failure to read, the inner error, ends only this file.
fn read_file(
    path: &Path,
    args: &Args,
    filter: &mut Filter,
    out: &mut impl Write,
) -> io::Result<anyhow::Result<Counts>> {
    let mut file = match GameFile::open(path, args.text, &args.rules) {
        Ok(file) if matches!(args.to, Some(Form::Pgn)) || filter.player.is_some() => file,
        Ok(file) => file.lossy(),
        Err(error) => return Ok(Err(error)),
    };
    let (mut plies, mut chosen) = (0, 0);
    loop {
        match file.next_chosen(filter) {
            Ok(Some(mut record)) => {
                args.strip.iter().for_each(|part| match part {
                    Part::Comments => record.remove_comments(),
                    Part::Variations => record.remove_variations(),
                });
                chosen += 1;
                plies += record.moves().len() as u64;
                args.to.map_or(Ok(()), |form| form.print(&record, out))?;
            }
            end => {
                let (games, faulty, chosen) =
                    (file.games, file.faulty, filter.is_set().then_some(chosen));
                return Ok(end.map(|_| Counts { games, faulty, chosen, plies }));
            }
        }
    }
}

impl Form {
    fn print(self, record: &Record, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Pgn => write!(out, "{record}"),
            Self::Fen => writeln!(out, "{}", record.end().fen()),
            Self::Positions => {
                let mut position = record.start().clone();
                for mv in record.moves() {
                    writeln!(out, "{}", position.fen())?;
                    position.make(mv);
                }
                writeln!(out, "{}", position.fen())
            }
            Self::Uci => {
                writeln!(out, "{}", uci::Command::position(record.start(), record.moves()))
            }
        }
    }
}

impl Counts {
    fn print(self, name: &str, args: &Args, out: &mut impl Write) -> io::Result<()> {
        let Self { games, faulty, chosen, plies } = self;
        let noun = |count, one, many| if count == 1 { one } else { many };
        if args.json {
            let mut counts =
                json!({ "file": name, "games": games, "faulty": faulty, "plies": plies });
            chosen.into_iter().for_each(|chosen| counts["chosen"] = chosen.into());
            writeln!(out, "{counts}")
        } else if args.to.is_none() {
            let (game, ply) = (noun(games, "game", "games"), noun(plies, "ply", "plies"));
            let chosen = chosen.map(|chosen| format!("{chosen} chosen, ")).unwrap_or_default();
            writeln!(out, "{name}: {games} {game}, {faulty} faulty, {chosen}{plies} {ply}")
        } else {
            Ok(())
        }
    }
}
