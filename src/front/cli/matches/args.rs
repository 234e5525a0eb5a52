//! The flags of `tabiya match`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ArgPredicate::Equals;
use clap::value_parser;

use crate::front::cli::args::{self, LimitArgs, VariantArgs};
use crate::play::adjudication::{Adjudication, DrawRule, ResignRule};
use crate::play::arena::Sprt;
use crate::play::player::PlayerSpec;
use crate::rules::game::TimeControl;

#[derive(clap::Args)]
pub(in crate::front::cli) struct Args {
    /// The player whose results are shown: minimax, random or a UCI engine's command, with options
    /// after commas, as in stockfish,Hash=64,name=Fish
    #[arg(value_name = "A")]
    pub(super) first: PlayerSpec,
    /// Its opponent
    #[arg(value_name = "B")]
    pub(super) second: PlayerSpec,

    /// The number of games [default: 100, or with --sprt 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1 << 32))]
    games: Option<u64>,
    /// Stop when a test between two differences in normalised Elo is decided
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    pub(super) sprt: Option<Sprt>,
    /// The number of games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1024))]
    pub(super) concurrency: u64,

    /// The time control in seconds, as in 10+0.1 or 40/60 [default without other limits: 2+0.02]
    #[arg(long, value_name = "[MOVES/]BASE[+INC]")]
    tc: Option<TimeControl>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    /// How long an engine may take to get ready, or over a move that no clock limits
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = crate::front::cli::args::seconds)]
    pub(super) timeout: Duration,
    /// Hash for both players
    #[arg(long, value_name = "MB", value_parser = args::megabytes)]
    pub(super) hash: Option<usize>,
    /// Threads for both players
    #[arg(long, value_name = "N", value_parser = args::threads)]
    pub(super) threads: Option<usize>,

    #[command(flatten)]
    pub(super) rules: VariantArgs,
    /// A book in EPD or PGN; each opening is played with both colours [default: random moves]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    /// The length of a random opening (default 8), or where to cut the games of a PGN book
    #[arg(long, value_name = "PLIES")]
    pub(super) opening_plies: Option<u16>,
    /// Fixes the openings and the random player's moves [default: a new one, shown with the result]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,

    /// Short for --resign 600,3 --draw 10,8,40
    #[arg(long)]
    adjudicate: bool,
    /// End a game that both players see as won by CP centipawns for MOVES moves each
    #[arg(long, value_name = "CP,MOVES", default_value_if("adjudicate", Equals("true".into()), "600,3"))]
    resign: Option<ResignRule>,
    /// From move FROM, draw a game that both players see as within CP for MOVES moves each
    #[arg(long, value_name = "CP,MOVES,FROM", default_value_if("adjudicate", Equals("true".into()), "10,8,40"))]
    draw: Option<DrawRule>,
    /// Draw a game this many moves after its opening
    #[arg(long, value_name = "MOVES")]
    max_moves: Option<NonZeroU32>,

    /// Write each game, as it ends, to a file that does not exist yet
    #[arg(long, value_name = "FILE")]
    pub(super) pgn: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Args {
    pub(super) fn games(&self) -> u64 {
        self.games.unwrap_or(if self.sprt.is_some() { 100_000 } else { 100 })
    }

    pub(super) fn control(&self) -> Option<TimeControl> {
        self.tc.or_else(|| "2+0.02".parse().ok().filter(|_| !self.limits.limits().is_bounded()))
    }

    pub(super) fn adjudication(&self) -> Adjudication {
        Adjudication { resign: self.resign, draw: self.draw, max_moves: self.max_moves }
    }

    /// Every limit on a move, as in `tc 2+0.02, depth 9`.
    pub(super) fn describe_limits(&self) -> String {
        let limits = [
            self.control().map(|control| format!("tc {control}")),
            self.limits.depth.map(|depth| format!("depth {depth}")),
            self.limits.nodes.map(|nodes| format!("nodes {nodes}")),
            self.limits.movetime.map(|time| format!("movetime {time}")),
        ];
        limits.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
