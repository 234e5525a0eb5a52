//! `tabiya net`: making the evaluation network.

mod calibrate;
mod export;
mod generate;
mod import;
mod learn;
mod plot;
mod target;
mod teacher;
mod train;

#[cfg(feature = "fuzzing")]
pub(crate) use plot::progress_svg;

use super::terminal::Verdict;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Keep improving a network: self-play and training, round after round
    Learn(learn::Args),
    /// Play games against itself, and append them to a data file
    Generate(generate::Args),
    /// Append scored games in PGN, text or viriformat to a data file
    Import(import::Args),
    /// Write data files as text or viriformat, for other trainers
    Export(export::Args),
    /// Train a network on data files
    Train(train::Args),
    /// Fit what a network's scores say of wins, draws and losses to long games
    Calibrate(calibrate::Args),
}

pub(super) fn run(command: Command) -> anyhow::Result<Verdict> {
    match command {
        Command::Learn(args) => learn::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Calibrate(args) => calibrate::run(&args),
        Command::Train(args) => train::run(&args),
    }
}
