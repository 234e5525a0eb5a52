//! Finds out what is to be analysed, and with what.

use std::io::BufRead;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::{games, position, suite};
use crate::engine::search::Limits;
use crate::formats::epd::holds_board;
use crate::formats::pgn::Format;
use crate::front::cli::args::{self, LimitArgs, PositionArgs, TextArgs};
use crate::front::cli::pgn::{FilterArgs, GameFile};
use crate::front::cli::terminal::{Verdict, cancel_on_interrupt};
use crate::play::player::{PlayerKind, PlayerSetup, PlayerSpec};
use crate::tools::review::Effort;
use crate::tools::review::analyst::Analyst;

/// How long to think when no limit is given: about one position, and about each of many.
const TIME_FOR_ONE: Duration = Duration::from_secs(5);
const TIME_FOR_EACH: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// A FEN, or files of EPD or of PGN; - is standard input [default: the starting position]
    #[arg(value_name = "FEN|FILE", conflicts_with = "fen")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How many lines to show [default: 3 for a position, 1 for each fault of a game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    lines: Option<u8>,
    /// Only this game of a PGN file, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Draw the evaluation graph of each game
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Analyse with this UCI engine, with options after commas
    #[arg(long, value_name = "COMMAND", default_value = "minimax")]
    engine: PlayerSpec,
    /// The engine's threads
    #[arg(long, value_name = "N", value_parser = args::threads)]
    threads: Option<usize>,
    /// The engine's hash table
    #[arg(long, value_name = "MB", value_parser = args::megabytes)]
    hash: Option<usize>,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

type Source = Box<dyn BufRead>;

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let named = args.position.rules.files().played_by([&args.engine]);
    named.reads("the input", &args.inputs).writes("--plot", args.plot.as_ref()).check()?;
    let is_fen = |path: &Path| !path.exists() && looks_like_fen(&path.to_string_lossy());
    let (first, others) = match &args.inputs[..] {
        [] => return args.analyse_position(),
        [only] if is_fen(only) => return args.analyse_position(),
        [first, others @ ..] => (first, others),
    };
    ensure!(args.position.moves.is_none(), "--moves is for a position, not a file");
    // A slip in a name should not wait for the files before it.
    for path in others.iter().filter(|&path| path != "-") {
        path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
    }
    let (format, source) = args.open(first)?;
    let others = others.iter().map(|path| {
        let (own, source) = args.open(path)?;
        let [one, other] = [first, path].map(|it| it.display());
        ensure!(own == format, "of {one} and {other}, one is EPD and the other PGN");
        Ok((path.as_path(), source))
    });
    let files = once(Ok((first.as_path(), source))).chain(others);
    if format == Format::Epd { args.analyse_suites(files) } else { args.analyse_games(files) }
}

/// A path has slashes too, but a FEN has no dot.
fn looks_like_fen(text: &str) -> bool {
    holds_board(text) && !text.contains('.')
}

impl Args {
    fn open(&self, path: &Path) -> anyhow::Result<(Format, Source)> {
        let sniffed = Format::of(self.text.open(path)?);
        let (format, source) = sniffed.map_err(|error| self.text.cannot_read(path, error))?;
        let neither = || format!("{} holds neither EPD positions nor PGN games", path.display());
        Ok((format.with_context(neither)?, Box::new(source)))
    }

    fn analyse_position(&self) -> anyhow::Result<Verdict> {
        self.refuse_game_flags("")?;
        let given = self.inputs.first().map(|fen| fen.to_string_lossy().into_owned());
        let fen = given.or(self.position.fen.clone());
        let game = PositionArgs { fen, ..self.position.clone() }.game()?;
        let lines = usize::from(self.lines.unwrap_or(3)).min(game.legal_moves().len()).max(1);
        let limits = self.limits_or(TIME_FOR_ONE);
        position::analyse(&game, self.analyst(lines)?, &limits, lines, self.json)
    }

    fn analyse_suites<'a>(
        &self,
        files: impl Iterator<Item = anyhow::Result<(&'a Path, Source)>>,
    ) -> anyhow::Result<Verdict> {
        self.refuse_game_flags(", and this is EPD")?;
        ensure!(self.lines.is_none(), "--lines is for a position or games, and this is EPD");
        let options = suite::Options {
            text: self.text,
            variant: self.position.rules.chosen()?,
            limits: self.limits_or(TIME_FOR_EACH),
            json: self.json,
        };
        suite::analyse(files, self.analyst(1)?, &options)
    }

    fn analyse_games<'a>(
        &self,
        files: impl Iterator<Item = anyhow::Result<(&'a Path, Source)>>,
    ) -> anyhow::Result<Verdict> {
        let (rules, lines) = (&self.position.rules, usize::from(self.lines.unwrap_or(1)));
        let (filter, names_files) = (self.filter.filter(rules)?, self.inputs.len() > 1);
        let is_plain = !(filter.is_set() || names_files);
        ensure!(self.game.is_none() || is_plain, "with other filters or files, write --games");
        let options = games::Options {
            effort: self.effort(lines),
            only: self.game,
            plot: self.plot.as_deref(),
            json: self.json,
            names_files,
        };
        let files = files.map(|file| {
            file.and_then(|(path, source)| GameFile::new(path, source, self.text, rules))
        });
        games::analyse(files, filter, self.analyst(lines)?, &options)
    }

    fn refuse_game_flags(&self, because: &str) -> anyhow::Result<()> {
        ensure!(self.plot.is_none(), "--plot needs a PGN file{because}");
        ensure!(self.game.is_none(), "--game needs a PGN file{because}");
        let filter = self.filter.filter(&self.position.rules)?;
        ensure!(!filter.is_set(), "choosing games needs a PGN file{because}");
        Ok(())
    }

    fn limits_or(&self, time: Duration) -> Limits {
        Some(self.limits.limits()).filter(Limits::is_bounded).unwrap_or(Limits::movetime(time))
    }

    /// A budget of nodes means little to another engine, which may even ignore it.
    fn effort(&self, lines: usize) -> Effort {
        match self.engine.kind {
            PlayerKind::Minimax if !self.limits.limits().is_bounded() => Effort::Adaptive { lines },
            _ => Effort::Fixed(self.limits_or(TIME_FOR_EACH)),
        }
    }

    fn analyst(&self, lines: usize) -> anyhow::Result<Analyst> {
        let setup = PlayerSetup {
            hash: self.hash,
            threads: self.threads,
            allows_books: false,
            variant_file: self.position.rules.variant_file.clone(),
            cancel: cancel_on_interrupt()?,
            ..PlayerSetup::default()
        };
        Analyst::new(self.engine.clone(), setup, lines)
    }
}
