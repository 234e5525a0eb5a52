//! One conversation with a client, from its first line to its last.

use std::io::{self, BufRead};
use std::sync::Arc;
use std::thread;

use super::inbox::{Inbox, Job, Signals};
use super::output::Output;
use super::table::Table;
use super::{think, tools};
use crate::engine::{Searcher, options};
use crate::formats::uci::{Command, LINE_LIMIT, Reply};
use crate::rules::game::Game;
use crate::support::crew::STACK_BYTES;
use crate::support::text::{Line, Lines};

/// What follows when a command is refused.
#[derive(Clone, Copy)]
enum OnRefusal {
    Tell,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Fail,
}

/// Is the engine: it speaks UCI on standard input and output, until `quit` or the end of input.
pub fn run_uci() -> io::Result<()> {
    run_session(OnRefusal::Tell, |inbox, output| read_lines(io::stdin().lock(), inbox, output))
}

/// Passes lines to the inbox, up to `quit`.
pub(super) fn read_lines(source: impl BufRead, inbox: &Inbox, output: &Output) {
    for line in Lines::new(source, LINE_LIMIT).map_while(Result::ok) {
        match line {
            Line::Text(line) if !inbox.receive(&line, output) => break,
            Line::Text(_) => {}
            Line::TooLong => inbox.report("a line was skipped: the limit is 1 MiB".into(), output),
        }
    }
}

/// Runs each command to its end, and then stops. The first that is refused is an error.
#[cfg(feature = "cli")]
pub(crate) fn run_commands(commands: Vec<String>) -> io::Result<()> {
    run_session(OnRefusal::Fail, move |inbox, output| {
        for line in
            commands.iter().take_while(|line| Command::parse(line) != Ok(Some(Command::Quit)))
        {
            inbox.receive(line, output);
        }
    })
}

fn run_session(
    on_refusal: OnRefusal,
    read: impl FnOnce(&Inbox, &Output) + Send + 'static,
) -> io::Result<()> {
    let (inbox, output) = (Arc::new(Inbox::default()), Arc::new(Output::default()));
    let shared = (Arc::clone(&inbox), Arc::clone(&output));
    // Nobody joins the reader: it may still be waiting for input when the client stops listening.
    thread::Builder::new().spawn(move || {
        read(&shared.0, &shared.1);
        shared.0.close();
    })?;
    let runner = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || run_jobs(&inbox, output, on_refusal))?;
    runner.join().map_err(|_| io::Error::other("the engine failed"))?
}

fn run_jobs(inbox: &Inbox, output: Arc<Output>, on_refusal: OnRefusal) -> io::Result<()> {
    let mut session = Session::new(output.clone());
    while !output.is_closed()
        && inbox.wait_for_job()
        && let Some(job) = inbox.next()
    {
        match (session.run(inbox, job), on_refusal) {
            (Ok(()), _) => {}
            (Err(problem), OnRefusal::Tell) => output.tell(problem),
            (Err(problem), OnRefusal::Fail) => return Err(io::Error::other(problem)),
        }
    }
    output.finish()
}

pub(super) struct Session {
    engine: Searcher,
    table: Table,
}

impl Session {
    pub fn new(output: Arc<Output>) -> Self {
        Self { engine: Searcher::new(), table: Table { game: Game::new(), output } }
    }

    pub fn run(&mut self, inbox: &Inbox, job: Job) -> Result<(), String> {
        match job {
            Job::Run(command, signals) => {
                run(&mut self.engine, &mut self.table, inbox, command, &signals)
            }
            Job::Report(problem) => Err(problem),
        }
    }
}

fn run(
    engine: &mut Searcher,
    table: &mut Table,
    inbox: &Inbox,
    command: Command,
    signals: &Signals,
) -> Result<(), String> {
    let output = &*table.output;
    let finished = |result| {
        inbox.finish();
        result
    };
    match command {
        Command::Uci => identify(engine, output),
        Command::IsReady => output.send(Reply::ReadyOk),
        Command::SetOption { name, value } => options::set(engine, table, &name, value.as_deref())?,
        Command::NewGame => {
            engine.clear();
            engine.prepare();
        }
        Command::Position { fen, moves } => {
            table
                .set_position(&engine.settings, fen.as_deref(), &moves)
                .map_err(|problem| format!("position refused: {problem}"))?;
        }
        Command::Go(go) => match go.perft {
            Some(depth) => finished(tools::perft(engine, table, depth, &signals.stop))?,
            None => think::go(engine, table, inbox, &go, signals),
        },
        Command::Bench(depth) => {
            output.send(tools::bench_summary(depth, &signals.stop));
            inbox.finish();
        }
        Command::GenFens(request) => {
            finished(tools::generate_fens(engine, output, &request, &signals.stop))?
        }
        Command::Display => tools::display(table),
        Command::Eval => tools::evaluate(engine, table),
        Command::Flip => {
            table.flip(&engine.settings).map_err(|problem| format!("flip refused: {problem}"))?
        }
        Command::Help => tools::help(engine, output),
        // The inbox has acted on the last three.
        Command::Debug(_)
        | Command::Register(_)
        | Command::Stop
        | Command::PonderHit
        | Command::Quit => {}
    }
    Ok(())
}

fn identify(engine: &Searcher, output: &Output) {
    output.send(Reply::IdName(format!("Tabiya {}", env!("CARGO_PKG_VERSION"))));
    output.send(Reply::IdAuthor("the Tabiya developers".into()));
    for option in options::options(engine) {
        output.send(Reply::Option(option.declaration));
    }
    output.send(Reply::UciOk);
}
