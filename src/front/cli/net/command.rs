//! The subcommands of `tabiya net`.

use super::{generate, import, learn, train};
use crate::front::cli::terminal::Verdict;

#[derive(clap::Subcommand)]
pub(in crate::front::cli) enum Command {
    /// Keep improving a network: self-play and training, round after round
    Learn(learn::Args),
    /// Play games against itself, and append them to a data file
    Generate(generate::Args),
    /// Append the scored games of PGN files to a data file
    Import(import::Args),
    /// Train a network on data files
    Train(train::Args),
}

pub(in crate::front::cli) fn run(command: Command) -> anyhow::Result<Verdict> {
    match command {
        Command::Learn(args) => learn::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Train(args) => train::run(&args),
    }
}
