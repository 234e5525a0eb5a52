//! Reads the games, has the new ones reviewed, and writes the report.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use indicatif::ProgressFinish;

use super::{page, tables};
use crate::formats::pgn::Record;
use crate::front::cli::args::{self, TextArgs, VariantArgs};
use crate::front::cli::files;
use crate::front::cli::marked_file::PAGE;
use crate::front::cli::pgn::{FilterArgs, GameFile};
use crate::front::cli::terminal::{self, Verdict, complain};
use crate::support::files::draft;
use crate::support::text::{excerpt, one_line};
use crate::tools::coach::{Archive, Findings, Played};
use crate::tools::filter::Filter;

/// They are all kept in memory.
const MOST_GAMES: usize = 50_000;

#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(in crate::front::cli) struct Args {
    /// Games in PGN; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the whole report as a page, with plots, boards and openings
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    /// Write the mistakes that have one clearly best move to a new PGN file
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
    /// Where each game's review is kept for the next report
    #[arg(long, value_name = "FILE", default_value = "tabiya.reviews")]
    reviews: PathBuf,
    /// Search this many positions for each move
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The games to review at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    rules: VariantArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(in crate::front::cli) fn run(args: &Args) -> anyhow::Result<Verdict> {
    args.check_files()?;
    let mut filter = args.filter.filter(&args.rules)?;
    let player = filter.player.clone().unwrap_or_default();
    let (records, faulty) = args.read(&mut filter)?;
    ensure!(
        !records.is_empty(),
        "no game of '{}' has moves and fits the filters",
        excerpt(&player)
    );
    let archive =
        args.review(&records).with_context(|| format!("cannot use {}", args.reviews.display()))?;
    let played = |record| {
        Some(Played {
            record,
            digest: archive.find(record, args.nodes)?,
            side: filter.side_in(record)?,
        })
    };
    let mut games: Vec<_> = records.iter().filter_map(played).collect();
    games.sort_by_cached_key(|game| (game.date(), game.record.tag("UTCTime")));
    let is_whole = games.len() == records.len();
    if !is_whole {
        let (done, all) = (games.len(), records.len());
        complain(format_args!(
            "stopped after {done} of {all} games; the same command goes on from there"
        ));
    }
    args.write(&player, &games, is_whole)?;
    Ok(if is_whole && faulty == 0 { Verdict::Clean } else { Verdict::Faulty })
}

impl Args {
    fn check_files(&self) -> anyhow::Result<()> {
        let named =
            self.rules.files().reads("the input", &self.files).writes("--html", self.html.as_ref());
        named
            .writes("--puzzles", self.puzzles.as_ref())
            .writes("--reviews", Some(&self.reviews))
            .check()?;
        if let Some(path) = &self.puzzles {
            ensure!(!path.exists(), "{} exists already; give a new name", path.display());
            draft(path).with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.html.iter().try_for_each(|path| PAGE.check(path))
    }

    /// The games that are chosen, and the number of faulty ones.
    fn read(&self, filter: &mut Filter) -> anyhow::Result<(Vec<Record>, u64)> {
        let (mut records, mut faulty) = (Vec::new(), 0);
        // Exports that overlap would count their common games twice.
        filter.seen.get_or_insert_default();
        for path in &self.files {
            let mut file = GameFile::open(path, self.text, &self.rules)?;
            while let Some(mut record) = file.next_chosen(filter)? {
                ensure!(
                    records.len() < MOST_GAMES,
                    "the limit is {MOST_GAMES} games; choose some by --date"
                );
                record.remove_variations();
                records.extend(Some(record).filter(|record| record.moves().len() > 0));
            }
            faulty += file.faulty;
        }
        Ok((records, faulty))
    }

    fn review(&self, records: &[Record]) -> anyhow::Result<Archive> {
        let mut archive = Archive::open(&self.reviews)?;
        let new = archive.lacks(records, self.nodes);
        complain(format_args!("Games: {}. To review: {}.", records.len(), new.len()));
        let bar = terminal::progress_bar(new.len() as u64).with_finish(ProgressFinish::AndClear);
        let effort = (self.nodes, self.threads.unwrap_or_else(terminal::all_cores));
        archive.review(&new, effort, &terminal::cancel_on_interrupt()?, || bar.inc(1))?;
        Ok(archive)
    }

    /// The files are left for the run that has all the games.
    fn write(&self, player: &str, games: &[Played], is_whole: bool) -> anyhow::Result<()> {
        let findings = Findings::of(games);
        if let Some(path) = self.html.as_ref().filter(|_| is_whole) {
            PAGE.write(path, page::of(player, &findings)?)?;
        }
        if let Some(path) = self.puzzles.as_ref().filter(|_| is_whole) {
            let puzzles: Vec<_> =
                games.iter().flat_map(Played::puzzles).map(|it| it.to_string()).collect();
            files::create(path, puzzles.concat())?;
            complain(format_args!("Puzzles in {}: {}.", path.display(), puzzles.len()));
        }
        if self.json {
            return Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&findings)?)?);
        }
        let tables: Vec<_> = tables::of(&findings).iter().map(tables::to_text).collect();
        let (player, tables, not_won) =
            (one_line(player), tables.join("\n"), findings.not_won.len());
        Ok(writeln!(io::stdout(), "{player}\n\n{tables}\nWinning, but not won: {not_won}")?)
    }
}
