//! The flags of `tabiya match`.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{ValueEnum, value_parser};

use super::crosstable::NamedAnchor;
use super::game_args::{GameArgs, file_to_write};
use crate::play::arena::{EloModel, Format, Sprt};
use crate::play::player::PlayerSpec;

const MOST_PLAYERS: usize = 100;

const EXAMPLES: &str = "\
Examples:
  tabiya match ./new ./old --tc 8+0.08 --sprt 0,5 --pgn test.pgn --resume
  tabiya match minimax,tc=10+0.1 stockfish,nodes=5000 --games 200
  tabiya match minimax stockfish ethereal-chess --gauntlet --anchor Tabiya=3000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::front::cli) struct Args {
    /// The player whose results are shown: minimax, random or a UCI engine's command, with options
    /// and limits after commas, as in stockfish,Hash=64,nodes=5000,name=Fish
    #[arg(value_name = "A")]
    first: PlayerSpec,
    /// Its opponent. With more than one, it is a round robin
    #[arg(value_name = "B", required = true)]
    others: Vec<PlayerSpec>,

    /// The number of games of each pairing [default: 100, or with --sprt 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 32))]
    games: Option<u64>,
    /// A plays each of the others, who do not play each other
    #[arg(long)]
    gauntlet: bool,
    /// Fix one player's rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", conflicts_with = "sprt")]
    pub(super) anchor: Option<NamedAnchor>,
    /// Stop when a test between two differences in Elo is decided
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// What the bounds of --sprt measure
    #[arg(long, value_name = "MODEL", default_value = "normalised", requires = "sprt")]
    sprt_model: EloModel,

    #[command(flatten)]
    pub(super) game: GameArgs,

    /// Write each game, as it ends, to a file that does not exist yet
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    pub(super) pgn: Option<PathBuf>,
    /// Go on from the games in the file of --pgn, if it exists
    #[arg(long, requires = "pgn")]
    pub(super) resume: bool,
    /// Draw Elo and the LLR over the games, as SVG
    #[arg(long, value_name = "FILE")]
    pub(super) plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Args {
    pub(super) fn players(&self) -> anyhow::Result<Vec<PlayerSpec>> {
        let count = 1 + self.others.len();
        anyhow::ensure!(
            count <= MOST_PLAYERS,
            "there are {count} players, and the limit is {MOST_PLAYERS}"
        );
        anyhow::ensure!(count == 2 || self.sprt.is_none(), "--sprt is a test between two players");
        Ok([&self.first].into_iter().chain(&self.others).cloned().collect())
    }

    pub(super) fn games(&self) -> u64 {
        self.games.unwrap_or(if self.sprt.is_some() { 100_000 } else { 100 })
    }

    pub(super) fn format(&self) -> Format {
        if self.gauntlet { Format::Gauntlet } else { Format::RoundRobin }
    }

    pub(super) fn sprt(&self) -> Option<Sprt> {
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
