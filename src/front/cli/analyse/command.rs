//! Finds out what is to be analysed, and with what.

use std::io::BufRead;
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
use crate::rules::game::Game;
use crate::tools::review::Effort;
use crate::tools::review::analyst::Analyst;

/// How long to think when no limit is given: about one position, and about each of many.
const TIME_FOR_ONE: Duration = Duration::from_secs(5);
const TIME_FOR_EACH: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// A FEN, an EPD suite, a PGN file, or - for standard input [default: the starting position]
    #[arg(value_name = "FEN|FILE", conflicts_with = "fen")]
    input: Option<PathBuf>,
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

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let named = args.position.rules.files().played_by([&args.engine]);
    named.reads("the input", args.input.as_ref()).writes("--plot", args.plot.as_ref()).check()?;
    let is_file = |path: &&Path| path.exists() || !looks_like_fen(&path.to_string_lossy());
    let Some(path) = args.input.as_deref().filter(is_file) else {
        args.refuse_game_flags("")?;
        let game = args.game()?;
        let lines = usize::from(args.lines.unwrap_or(3)).min(game.legal_moves().len()).max(1);
        let limits = args.limits_or(TIME_FOR_ONE);
        return position::analyse(&game, args.analyst(lines)?, &limits, lines, args.json);
    };
    ensure!(args.position.moves.is_none(), "--moves is for a position, not a file");
    let (format, source) =
        Format::of(args.text.open(path)?).map_err(|error| args.text.cannot_read(path, error))?;
    let format = format
        .with_context(|| format!("{} holds neither EPD positions nor PGN games", path.display()))?;
    let source: Box<dyn BufRead> = Box::new(source);
    if format == Format::Epd {
        args.refuse_game_flags(", and this is EPD")?;
        ensure!(args.lines.is_none(), "--lines is for a position or games, and this is EPD");
        let variant = args.position.rules.chosen()?;
        let limits = args.limits_or(TIME_FOR_EACH);
        let analyst = args.analyst(1)?;
        suite::analyse(path, source, args.text, variant.as_ref(), analyst, &limits, args.json)
    } else {
        let file = GameFile::new(path, source, args.text, &args.position.rules)?;
        let lines = usize::from(args.lines.unwrap_or(1));
        let options = games::Options {
            effort: args.effort(lines),
            only: args.game,
            plot: args.plot.as_deref(),
            json: args.json,
        };
        let filter = args.filter.filter(&args.position.rules)?;
        ensure!(args.game.is_none() || !filter.is_set(), "with other filters, write --games");
        games::analyse(path, file, filter, args.analyst(lines)?, &options)
    }
}

/// A path has slashes too, but a FEN has no dot.
fn looks_like_fen(text: &str) -> bool {
    holds_board(text) && !text.contains('.')
}

impl Args {
    fn game(&self) -> anyhow::Result<Game> {
        let given = self.input.as_ref().map(|fen| fen.to_string_lossy().into_owned());
        PositionArgs { fen: given.or(self.position.fen.clone()), ..self.position.clone() }.game()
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
