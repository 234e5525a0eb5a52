//! The commands beyond the protocol: `go perft`, `d`, `eval`, `bench`, `genfens` and `help`.

use std::fs::File;
use std::io::BufReader;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::output::Output;
use super::table::Table;
use crate::engine::{self, Searcher, options};
use crate::formats::uci::GenFens;
use crate::play::openings::{Book, RandomMoves};
use crate::rules::perft;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;
use crate::support::{cpu, host};

const COMMANDS: &str = "\
Tabiya speaks UCI: uci, isready, setoption, ucinewgame, position, go, stop, ponderhit, quit. Also:
go perft N: count the lines of N moves, for each first move
d: show the board
eval: show the static evaluation
flip: swap the colours
bench [DEPTH]: run a fixed search
genfens N seed S book None|PATH: print random balanced openings
For play, analysis and matches, quit and run: tabiya --help";

pub(super) fn perft(
    engine: &Searcher,
    Table { game, output }: &Table,
    depth: u32,
    stop: &Cancel,
) -> Result<(), String> {
    let options = perft::Options { threads: engine.thread_count(), ..perft::Options::default() };
    let is_stopped = || {
        host::poll_input();
        stop.is_cancelled()
    };
    let divide = perft::divide_until(game.position(), depth, &options, &is_stopped);
    let divide = divide.map_err(|error| error.to_string())?.ok_or("the count was stopped")?;
    output.send(format_args!("{divide}\n"));
    Ok(())
}

/// For people, and for tools that read `Fen:` as other engines print it.
pub(super) fn display(Table { game, output }: &Table) {
    let position = game.position();
    let (fen, key, status) = (position.fen(), position.key(), game.status());
    output.send(format_args!("\n{game}\n\nFen: {fen}\nKey: {key:016X}\nStatus: {status}"));
    if let Some(outcome) = game.outcome() {
        output.send(format_args!("Result: {}", outcome.result()));
    }
}

pub(super) fn evaluate(engine: &Searcher, Table { game, output }: &Table) {
    let score = engine.evaluate(game.position()).for_white(game.side_to_move());
    output.tell(format_args!("static evaluation {score} for White"));
    let AnyPosition::Chess(position) = game.position() else { return };
    if let Some((wdl, dtz)) = engine.probe_wdl(position).zip(engine.probe_dtz(position)) {
        output.tell(format_args!("tablebase wdl {} dtz {dtz} for the side to move", wdl as i32));
    }
}

/// Runs the bench and gives its two lines of output. The last is the one that tools read.
pub(crate) fn bench_summary(depth: Option<u32>, stop: &Cancel) -> String {
    let depth = depth.unwrap_or(engine::BENCH_DEPTH);
    let (nodes, time) = engine::bench(depth, stop);
    let speed = nodes as f64 / time.as_secs_f64().max(1e-6);
    let (level, milliseconds) = (cpu::level_name(), time.as_millis());
    format!(
        "info string depth {depth}, CPU level {level}, {milliseconds} ms\n{nodes} nodes {speed:.0} nps"
    )
}

pub(super) fn generate_fens(
    engine: &mut Searcher,
    output: &Output,
    request: &GenFens,
    stop: &Cancel,
) -> Result<(), String> {
    let book = request
        .book
        .as_deref()
        .map(|path| read_book(engine, path).map_err(|error| format!("{path}: {error}")));
    let book = book.transpose()?.unwrap_or_default();
    let (rules, mut rng) =
        (engine.settings.rules(), Xoshiro256PlusPlus::seed_from_u64(request.seed));
    engine.clear();
    for _ in (0..request.count).take_while(|_| !stop.is_cancelled()) {
        let start = book.choose(&mut rng).cloned().unwrap_or_else(|| rules.random_start(&mut rng));
        let opening = RandomMoves::OPENING.play(&start, engine, &mut rng);
        output.tell(format_args!("genfens {}", opening.fen()));
        if output.is_closed() {
            break;
        }
    }
    Ok(())
}

fn read_book(
    engine: &Searcher,
    path: &str,
) -> Result<Vec<AnyPosition>, Box<dyn std::error::Error>> {
    let (mut starts, source) = (Vec::new(), BufReader::new(File::open(path)?));
    let book = Book {
        variants: engine.settings.variants.clone(),
        variant: Some(engine.settings.rules()),
        plies: None,
    };
    book.read(source, |opening| {
        if let Some(outcome) = opening.outcome().filter(|_| opening.legal_moves().is_empty()) {
            return Err(format!("the game is over: {outcome}"));
        }
        starts.push(opening.position().clone());
        Ok(())
    })?;
    Ok(starts)
}

pub(super) fn help(engine: &Searcher, output: &Output) {
    let rows = options::options(engine).into_iter().map(|option| option.help());
    COMMANDS.lines().map(String::from).chain(rows).for_each(|line| output.tell(line));
}
