//! Chooses the command, and turns its result into an exit status.

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::terminal::{Verdict, complain};
use crate::cpu;

/// A UCI chess engine. With no command, it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "tabiya", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Count positions, divide, run a suite, or find where another engine goes wrong
    Perft(super::perft::Args),
    /// Play engine against engine, with Elo and SPRT
    Match(super::matches::Args),
    /// Play a game in the terminal
    Play(super::play::Args),
    /// Analyse a position, a test suite or whole games
    Analyse(super::analyse::Args),
    /// Check or convert PGN
    Pgn(super::pgn::Args),
    /// Play in a browser
    #[cfg(feature = "serve")]
    Serve(super::serve::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    match run(Arguments::parse().command) {
        Ok(Verdict::Clean) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Option<Command>) -> anyhow::Result<Verdict> {
    cpu::requested().map_err(anyhow::Error::msg)?;
    match command {
        None => Ok(Verdict::Clean),
        Some(Command::Perft(args)) => super::perft::run(args),
        Some(Command::Match(args)) => super::matches::run(args),
        Some(Command::Play(args)) => super::play::run(args),
        Some(Command::Analyse(args)) => super::analyse::run(args),
        Some(Command::Pgn(args)) => super::pgn::run(args),
        #[cfg(feature = "serve")]
        Some(Command::Serve(args)) => super::serve::run(args),
        Some(Command::Completions { shell }) => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<Verdict> {
    // Written straight to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tabiya", &mut script);
    io::Write::write_all(&mut io::stdout(), &script)?;
    Ok(Verdict::Clean)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
