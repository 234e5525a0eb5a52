//! The flags of `tabiya perft`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use crate::front::cli::args::PositionArgs;
use crate::front::cli::terminal::all_cores;
use crate::play::player::PlayerSpec;
use crate::rules::perft::{MAX_DEPTH, Options};

const EXAMPLES: &str = "\
Examples:
  tabiya perft 6
  tabiya perft 3 --moves 'e2e4 e7e5' --divide
  tabiya perft 5 --suite standard.epd
  tabiya perft 3 --against ./my-engine --random 1000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::front::cli) struct Args {
    /// The number of half-moves to look ahead
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    pub(super) depth: u32,
    #[command(flatten)]
    pub(super) position: PositionArgs,
    /// Print each first move's share of the count
    #[arg(long, conflicts_with_all = ["stats", "suite", "against"])]
    pub(super) divide: bool,
    /// Count the captures, castles, promotions, checks and mates at each depth
    #[arg(long, conflicts_with_all = ["hash", "suite", "against"])]
    pub(super) stats: bool,
    /// Check the counts of an EPD or .perft file, up to DEPTH
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    pub(super) suite: Option<PathBuf>,
    /// Compare with another engine's perft, and find where it goes wrong
    #[arg(long, value_name = "ENGINE")]
    pub(super) against: Option<PlayerSpec>,
    /// The engine's command for a count, as in 'divide' or 'perft {depth} split' [default: found by trying]
    #[arg(long, value_name = "TEXT", requires = "against")]
    pub(super) perft_command: Option<String>,
    /// Compare on N positions rich in pins, castling, en passant and promotion
    #[arg(long, value_name = "N", requires = "against")]
    #[arg(conflicts_with_all = ["fen", "moves", "suite", "divide", "stats"])]
    pub(super) random: Option<NonZeroUsize>,
    /// Which random positions
    #[arg(long, value_name = "N", default_value_t = 0, requires = "random")]
    pub(super) seed: u64,
    /// How long the engine may be silent, besides a second for each million nodes
    #[arg(long, value_name = "SECONDS", default_value = "30", requires = "against")]
    #[arg(value_parser = crate::front::cli::args::seconds)]
    pub(super) timeout: Duration,
    /// Count on this many threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Remember transpositions in a table of up to this size
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Args {
    pub(super) fn options(&self) -> Options {
        let threads = self.threads.map_or_else(all_cores, usize::from);
        Options { threads, hash_megabytes: self.hash.unwrap_or(0) }
    }
}
