//! Finds out what is to be analysed, and with what.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};

use super::analyst::Analyst;
use super::{games, position, suite};
use crate::formats::epd::holds_board;
use crate::formats::pgn::Format;
use crate::front::cli::args::{self, LimitArgs, PositionArgs, TextArgs};
use crate::front::cli::pgn::GameFile;
use crate::front::cli::terminal::{Verdict, cancel_on_interrupt};
use crate::play::player::{PlayerSetup, PlayerSpec};
use crate::rules::game::Game;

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
    /// How many lines to show for a position [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    lines: Option<u8>,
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
}

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let is_file = |path: &&Path| path.exists() || !looks_like_fen(&path.to_string_lossy());
    let Some(path) = args.input.as_deref().filter(is_file) else {
        ensure!(args.plot.is_none(), "--plot needs a PGN file");
        let game = args.game()?;
        let lines = usize::from(args.lines.unwrap_or(3)).min(game.legal_moves().len()).max(1);
        return position::analyse(&game, args.analyst(TIME_FOR_ONE, lines)?, lines, args.json);
    };
    ensure!(
        args.position.moves.is_none() && args.lines.is_none(),
        "--moves and --lines are for a position, not a file"
    );
    let (format, source) = Format::of(args.text.open(path)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let format = format
        .with_context(|| format!("{} holds neither EPD positions nor PGN games", path.display()))?;
    let source: Box<dyn BufRead> = Box::new(source);
    if format == Format::Epd {
        ensure!(args.plot.is_none(), "--plot needs a PGN file, and this is EPD");
        let variant = args.position.rules.chosen()?;
        suite::analyse(path, source, variant.as_ref(), args.analyst(TIME_FOR_EACH, 1)?, args.json)
    } else {
        let file = GameFile::new(path, source, &args.position.rules)?;
        games::analyse(file, args.analyst(TIME_FOR_EACH, 1)?, args.plot.as_deref(), args.json)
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

    fn analyst(&self, default_time: Duration, lines: usize) -> anyhow::Result<Analyst> {
        let mut limits = self.limits.limits();
        if !limits.is_bounded() {
            limits.movetime = Some(default_time);
        }
        let setup = PlayerSetup {
            limits,
            hash: self.hash,
            threads: self.threads,
            variant_file: self.position.rules.variant_file.clone(),
            cancel: cancel_on_interrupt()?,
            ..PlayerSetup::default()
        };
        Analyst::new(self.engine.clone(), setup, lines)
    }
}
