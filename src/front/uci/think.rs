//! The `go` command.

use std::sync::Arc;

use super::engine::Engine;
use super::inbox::{Inbox, Signals};
use crate::engine::search::Task;
use crate::formats::limits::Limits;
use crate::formats::polyglot::Book;
use crate::formats::uci::{Go, Info, Reply};
use crate::rules::board::Move;
use crate::rules::notation;
use crate::rules::variant::AnyPosition;

const BOOK_DEPTH: u32 = 6;

/// Searches, and sends exactly one `bestmove`.
pub(super) fn go(engine: &mut Engine, inbox: &Inbox, go: &Go, signals: &Signals) {
    let (output, show_wdl) = (Arc::clone(&engine.output), engine.show_wdl);
    let mut limits = limits(engine, go);
    let is_a_turn = !go.infinite && go.mate.is_none() && limits.moves.is_empty();
    if is_a_turn && let Some(mv) = book_move(engine) {
        // A glance at the move gives clients the score and the reply that they expect.
        limits = Limits { moves: vec![mv], depth: Some(BOOK_DEPTH), ..limits };
    }
    inbox.begin_search(&output);
    let (game, searcher) = engine.ready_to_search();
    let task = Task {
        ponder_hit: go.ponder.then_some(&signals.ponder_hit),
        ..Task::of(game, &limits, &signals.stop)
    };

    let best = searcher.search(task, &mut |report| {
        let info = Info::from_report(report, written(game.position(), &report.line));
        output.send(Reply::Info(Info { wdl: info.wdl.filter(|_| show_wdl), ..info }));
        if output.is_closed() {
            signals.stop.cancel();
        }
    });
    searcher.tablebase.new_problems().into_iter().for_each(|problem| output.tell(problem));
    let is_pondering = || go.ponder && !signals.ponder_hit.is_cancelled();
    inbox.wait_until(|| signals.stop.is_cancelled() || !(go.infinite || is_pondering()));
    inbox.finish();
    let mut moves = written(game.position(), &best.line).into_iter();
    output.send(Reply::BestMove { best: moves.next(), ponder: moves.next() });
}

fn limits(engine: &Engine, go: &Go) -> Limits {
    go.problems.iter().for_each(|problem| engine.output.tell(problem));
    let mover = engine.game.side_to_move();
    let mut limits = go.limits(mover);
    // A client that gives only the other side's clock still expects a move in that sort of time.
    limits.clock = limits.clock.or(go.limits(!mover).clock.filter(|_| !limits.is_bounded()));
    for text in &go.search_moves {
        match notation::parse_coordinates(engine.game.position(), text) {
            Ok(mv) => limits.moves.push(mv),
            Err(error) => engine.output.tell(format_args!("searchmoves: {error}")),
        }
    }
    limits
}

fn book_move(engine: &Engine) -> Option<Move> {
    let AnyPosition::Chess(position) = engine.game.position() else { return None };
    let moves = engine
        .book
        .as_ref()
        .filter(|_| engine.own_book)?
        .moves(position, engine.game.moves().next_back());
    let choice = Book::choose(&moves)?;
    let listed = moves
        .iter()
        .map(|&(mv, weight)| format!("{} {weight}", notation::coordinates(position, mv)));
    engine.output.tell(format_args!("book {}", listed.collect::<Vec<_>>().join(" ")));
    Some(choice)
}

fn written(position: &AnyPosition, line: &[Move]) -> Vec<String> {
    line.iter().map(|&mv| notation::coordinates(position, mv)).collect()
}
