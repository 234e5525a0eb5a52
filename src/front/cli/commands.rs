//! Chooses the command, and turns its result into an exit status.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};

use super::matches::foreign::{self, Logging};
use super::terminal::{Verdict, complain};
use crate::front::uci;
use crate::support::cancel::Cancel;
use crate::support::cpu;

/// A UCI chess engine. With no command, it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "tabiya", version)]
#[command(
    after_help = "Other arguments are run as UCI commands: tabiya \"position startpos\" \"go depth 9\""
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a fixed search, and print its nodes and speed
    Bench {
        /// The depth of each search
        depth: Option<u32>,
    },
    /// Count positions, divide, run a suite, or find where another engine goes wrong
    Perft(super::perft::Args),
    /// Find what is wrong with a UCI engine: its protocol, its rules and its games
    Check(super::check::Args),
    /// Play a match or a tournament between engines, with Elo and SPRT
    Match(Box<super::matches::Args>),
    /// Print the ratings and crosstable of games in PGN
    Ratings(super::matches::ratings::Args),
    /// Tune an engine's numeric options by SPSA
    Tune(super::tune::Args),
    /// Play a game in the terminal
    Play(super::play::Args),
    /// Analyse a position, a test suite or whole games
    Analyse(super::analyse::Args),
    /// Report what a player keeps getting wrong, and make puzzles of it
    Report(super::report::Args),
    /// Check or convert PGN
    Pgn(super::pgn::Args),
    /// Play in a browser
    #[cfg(feature = "serve")]
    Serve(super::serve::Args),
    /// Make the evaluation network
    #[command(subcommand)]
    Net(super::net::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the search constants as OpenBench's SPSA input
    #[cfg(feature = "tune")]
    Spsa,
    /// Anything else is a list of UCI commands.
    #[command(external_subcommand)]
    Uci(Vec<String>),
}

/// Runs the program.
pub fn main() -> ExitCode {
    ExitCode::from(exit_status(std::env::args_os().collect()))
}

/// Runs the program with these arguments, of which the first is its name.
pub(crate) fn exit_status(words: Vec<OsString>) -> u8 {
    let command = match foreign::Call::recognise(words.iter().cloned()) {
        Some(call) => translate(call),
        None => start_log(Logging::Off).map(|()| Arguments::parse_from(words).command),
    };
    match command.and_then(run) {
        Ok(Verdict::Clean) => 0,
        Ok(Verdict::Faulty) => 1,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            complain(format_args!("error: {error:#}"));
            2
        }
    }
}

/// The command that a call for another match runner means.
fn translate(call: foreign::Call) -> anyhow::Result<Option<Command>> {
    let Some((args, logging)) = foreign::translate(call)? else {
        return Ok(Arguments::parse_from(["tabiya", "--version"]).command);
    };
    start_log(logging).map(|()| Some(Command::Match(args.into())))
}

fn start_log(logging: Logging) -> anyhow::Result<()> {
    let level = if matches!(logging, Logging::Off) { "warn" } else { "debug" };
    let mut log =
        env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(level));
    if let Logging::File(path) = logging {
        let file = File::options().append(true).create(true).open(&path);
        let file = file.with_context(|| format!("-log: cannot open {}", path.display()))?;
        log.target(env_logger::Target::Pipe(Box::new(file)));
    }
    Ok(log.try_init()?)
}

fn run(command: Option<Command>) -> anyhow::Result<Verdict> {
    cpu::requested().map_err(anyhow::Error::msg)?;
    match command {
        None => done(uci::run_uci()),
        Some(Command::Uci(commands)) => run_uci_commands(commands),
        Some(Command::Bench { depth }) => {
            done(writeln!(io::stdout(), "{}", uci::bench_summary(depth, &Cancel::new())))
        }
        Some(Command::Net(command)) => super::net::run(command),
        #[cfg(feature = "tune")]
        Some(Command::Spsa) => done(
            crate::engine::search::TUNABLES
                .iter()
                .try_for_each(|line| writeln!(io::stdout(), "{line}")),
        ),
        Some(Command::Perft(args)) => super::perft::run(args),
        Some(Command::Check(args)) => super::check::run(&args),
        Some(Command::Match(args)) => super::matches::run(*args),
        Some(Command::Ratings(args)) => super::matches::ratings::run(args),
        Some(Command::Tune(args)) => super::tune::run(args),
        Some(Command::Play(args)) => super::play::run(args),
        Some(Command::Analyse(args)) => super::analyse::run(args),
        Some(Command::Report(args)) => super::report::run(&args),
        Some(Command::Pgn(args)) => super::pgn::run(args),
        #[cfg(feature = "serve")]
        Some(Command::Serve(args)) => super::serve::run(args),
        Some(Command::Completions { shell }) => print_completions(shell),
    }
}

fn done(result: io::Result<()>) -> anyhow::Result<Verdict> {
    Ok(result.map(|()| Verdict::Clean)?)
}

fn run_uci_commands(commands: Vec<String>) -> anyhow::Result<Verdict> {
    for command in &commands {
        crate::formats::uci::Command::parse(command).map_err(|error| {
            anyhow::anyhow!("{error}\nEach argument is one whole UCI command, as in: tabiya \"go depth 9\". See tabiya --help.")
        })?;
    }
    done(uci::run_commands(commands))
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<Verdict> {
    // Written straight to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tabiya", &mut script);
    done(io::stdout().write_all(&script))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
