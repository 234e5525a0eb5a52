//! The flags of `tabiya match`.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{ValueEnum, value_parser};

use super::crosstable::NamedAnchor;
use super::foreign::Announcer;
use super::game_args::{GameArgs, file_to_write};
use crate::play::arena::{EloModel, Existing, Format, PgnStyle, Sprt};
use crate::play::player::PlayerSpec;

const MOST_PLAYERS: usize = 100;
pub(super) const MOST_GAMES: u64 = 1 << 32;

const EXAMPLES: &str = "\
Examples:
  tabiya match ./new ./old --tc 8+0.08 --sprt 0,5 --pgn test.pgn --resume
  tabiya match minimax,tc=10+0.1 stockfish,nodes=5000 --games 200
  tabiya match minimax stockfish ethereal-chess --gauntlet --anchor Tabiya=3000

The flags of fastchess and cutechess-cli work too:
  tabiya match -engine cmd=./new -engine cmd=./old -each tc=8+0.08 -rounds 100 -repeat";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::front::cli) struct Args {
    /// The player whose results are shown: minimax, random or a UCI engine's command, with options
    /// and limits after commas, as in stockfish,Hash=64,nodes=5000,name=Fish
    #[arg(value_name = "A")]
    pub(super) first: PlayerSpec,
    /// Its opponent. With more than one, it is a round robin
    #[arg(value_name = "B", required = true)]
    pub(super) others: Vec<PlayerSpec>,
    #[command(flatten)]
    pub(super) settings: Settings,
}

/// All but the players. What has no flag here is set by those of other runners.
#[derive(clap::Args, Default)]
pub(super) struct Settings {
    /// The number of games of each pairing [default: 100, or with --sprt 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_GAMES))]
    pub games: Option<u64>,
    /// A plays each of the others, who do not play each other
    #[arg(long)]
    pub gauntlet: bool,
    /// Fix one player's rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", conflicts_with = "sprt")]
    pub anchor: Option<NamedAnchor>,
    /// Stop when a test between two differences in Elo is decided
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// What the bounds of --sprt measure
    #[arg(long, value_name = "MODEL", default_value = "normalised", requires = "sprt")]
    pub sprt_model: EloModel,

    #[command(flatten)]
    pub game: GameArgs,

    /// Write each game, as it ends, to a file that does not exist yet
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    pub pgn: Option<PathBuf>,
    /// Go on from the games in the file of --pgn, if it exists
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// Draw Elo and the LLR over the games, as SVG
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    #[arg(skip)]
    pub existing: Option<Existing>,
    #[arg(skip)]
    pub style: PgnStyle,
    /// Where each game's last position is appended.
    #[arg(skip)]
    pub epd: Option<PathBuf>,
    /// Where the conversations with the engines are appended.
    #[arg(skip)]
    pub log: Option<PathBuf>,
    #[arg(skip)]
    pub announcer: Option<Announcer>,
}

impl Args {
    pub(super) fn players(&self) -> anyhow::Result<Vec<PlayerSpec>> {
        let count = 1 + self.others.len();
        anyhow::ensure!(
            count <= MOST_PLAYERS,
            "there are {count} players, and the limit is {MOST_PLAYERS}"
        );
        anyhow::ensure!(
            count == 2 || self.settings.sprt.is_none(),
            "--sprt is a test between two players"
        );
        Ok([&self.first].into_iter().chain(&self.others).cloned().collect())
    }
}

impl Settings {
    pub fn existing(&self) -> Existing {
        self.existing.unwrap_or(if self.resume { Existing::Resume } else { Existing::Refuse })
    }

    pub fn games(&self) -> u64 {
        self.games.unwrap_or(if self.sprt.is_some() { 100_000 } else { 100 })
    }

    pub fn format(&self) -> Format {
        if self.gauntlet { Format::Gauntlet } else { Format::RoundRobin }
    }

    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt.map(|sprt| Sprt { model: self.sprt_model, ..sprt })
    }
}

impl ValueEnum for EloModel {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Normalised, Self::Logistic]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Normalised => PossibleValue::new("normalised").alias("normalized"),
            Self::Logistic => PossibleValue::new("logistic"),
        })
    }
}
