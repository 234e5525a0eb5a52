//! `tabiya perft`.

use std::io::{self, Write};

use super::args::PositionArgs;
use super::terminal::{Verdict, all_cores};
use crate::perft::{self, Options};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The number of half-moves to look ahead
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    /// Print each first move's share of the count
    #[arg(long)]
    divide: bool,
    /// Count on this many threads
    #[arg(long, value_name = "N", default_value_t = all_cores())]
    threads: usize,
    /// Remember transpositions in a table of this size
    #[arg(long, value_name = "MB", default_value_t = 0)]
    hash: usize,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let options = Options { threads: args.threads, hash_megabytes: args.hash };
    let divide = perft::divide(args.position.game()?.position(), args.depth, &options)?;
    if args.divide {
        writeln!(io::stdout(), "{divide}")?;
    } else {
        writeln!(io::stdout(), "{}", divide.total)?;
    }
    Ok(Verdict::Clean)
}
