//! `tabiya report`: reads the games, has the new ones reviewed, and writes the report.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use indicatif::ProgressFinish;

use super::args::{self, TextArgs, VariantArgs};
use super::files;
use super::marked_file::PAGE;
use super::pgn::{FilterArgs, GameFile};
use super::terminal::{self, Verdict, complain};
use crate::support::files::draft;
use crate::tools::coach::{self, Archive, Findings, Played, REVIEWS_FILE, Selection, USUAL_NODES};

/// They are all kept in memory.
const MOST_GAMES: usize = 50_000;

#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.required(true)))]
pub(super) struct Args {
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
    #[arg(long, value_name = "FILE", default_value = REVIEWS_FILE)]
    reviews: PathBuf,
    /// Search this many positions for each move
    #[arg(long, value_name = "N", default_value_t = USUAL_NODES, value_parser = clap::value_parser!(u64).range(1..))]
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

pub(super) fn run(args: &Args) -> anyhow::Result<Verdict> {
    args.check_files()?;
    let mut selection = Selection::new(args.filter.filter(&args.rules)?);
    let faulty = args.read(&mut selection)?;
    selection.ensure_some()?;
    let archive = args.review(&selection);
    let archive = archive.with_context(|| format!("cannot use {}", args.reviews.display()))?;
    let (games, records) = (selection.reviewed(&archive), &selection.records);
    let is_whole = games.len() == records.len();
    if !is_whole {
        let (done, all) = (games.len(), records.len());
        complain(format_args!(
            "stopped after {done} of {all} games; the same command goes on from there"
        ));
    }
    args.write(selection.player(), &games, is_whole)?;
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

    /// Adds the games that are chosen, and counts the faulty ones.
    fn read(&self, selection: &mut Selection) -> anyhow::Result<u64> {
        let mut faulty = 0;
        for path in &self.files {
            let mut file = GameFile::open(path, self.text, &self.rules)?;
            while let Some(record) = file.next_chosen(&mut selection.filter)? {
                let has_room = selection.records.len() < MOST_GAMES;
                ensure!(has_room, "the limit is {MOST_GAMES} games; choose some by --date");
                selection.add(record);
            }
            faulty += file.faulty;
        }
        Ok(faulty)
    }

    fn review(&self, Selection { records, .. }: &Selection) -> anyhow::Result<Archive> {
        let mut archive = Archive::open(&self.reviews, self.nodes)?;
        let new = archive.lacks(records);
        complain(format_args!("Games: {}. To review: {}.", records.len(), new.len()));
        let bar = terminal::progress_bar(new.len() as u64).with_finish(ProgressFinish::AndClear);
        let threads = std::iter::repeat_n(|| (), self.threads.unwrap_or_else(terminal::all_cores));
        archive.review(&new, threads, &terminal::cancel_on_interrupt()?, || bar.inc(1))?;
        Ok(archive)
    }

    /// The files are left for the run that has all the games.
    fn write(&self, player: &str, games: &[Played], is_whole: bool) -> anyhow::Result<()> {
        let findings = Findings::of(games);
        if let Some(path) = self.html.as_ref().filter(|_| is_whole) {
            PAGE.write(path, coach::page(player, &findings)?)?;
        }
        if let Some(path) = self.puzzles.as_ref().filter(|_| is_whole) {
            let puzzles: Vec<_> =
                games.iter().flat_map(Played::puzzles).map(|it| it.pgn()).collect();
            files::create(path, puzzles.concat())?;
            complain(format_args!("Puzzles in {}: {}.", path.display(), puzzles.len()));
        }
        let text = if self.json {
            serde_json::to_string(&findings)?
        } else {
            coach::summary(player, &findings)
        };
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}
