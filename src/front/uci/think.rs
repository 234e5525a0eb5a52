//! The `go` command.

use std::time::Duration;

use super::inbox::{Inbox, Signals};
use super::table::Table;
use crate::engine::Searcher;
use crate::engine::search::{Interim, Limits, Report, Task};
use crate::formats::uci::{Go, Info, Reply};
use crate::rules::notation;

/// Before this, iterations end so often that news from within them would only be noise.
const LONG_SEARCH: Duration = Duration::from_secs(3);

/// Searches, and sends exactly one `bestmove`.
pub(super) fn go(engine: &mut Searcher, table: &Table, inbox: &Inbox, go: &Go, signals: &Signals) {
    let (Table { game, output }, show_wdl) = (table, engine.settings.show_wdl);
    let mut limits = limits(table, go);
    let is_a_turn = !go.infinite && go.mate.is_none() && limits.moves.is_empty();
    if is_a_turn && let Some(moves) = engine.consult_book(game, &mut limits) {
        let listed = moves.iter().map(|&(mv, weight)| {
            format!("{} {weight}", notation::coordinates(game.position(), mv))
        });
        output.tell(format_args!("book {}", listed.collect::<Vec<_>>().join(" ")));
    }
    inbox.begin_search(output);
    if let Err(why) = engine.check_network(game.position()) {
        output.tell(format_args!("EvalFile is not used: {why}"));
    }
    let position = game.position();
    let info_of = |report: &Report| {
        let info = report.to_info(position);
        Info { wdl: info.wdl.filter(|_| show_wdl), ..info }
    };
    let watch = |news| {
        output.send(Reply::Info(match news {
            Interim::Bound(bound, report) => Info { bound: Some(bound), ..info_of(&report) },
            Interim::Move { mv, number, depth } => Info {
                depth: Some(depth),
                current_move: Some(notation::coordinates(position, mv)),
                current_move_number: Some(number),
                ..Info::default()
            },
        }))
    };
    let task = Task {
        watcher: Some((LONG_SEARCH, &watch)),
        ponder_hit: go.ponder.then_some(&signals.ponder_hit),
        ..Task::of(game, &limits, &signals.stop)
    };

    let best = engine.search(task, &mut |report| {
        output.send(Reply::Info(info_of(report)));
        if output.is_closed() {
            signals.stop.cancel();
        }
    });
    engine.tablebase.new_problems().into_iter().for_each(|problem| output.tell(problem));
    let is_pondering = || go.ponder && !signals.ponder_hit.has_come();
    inbox.wait_until(|| signals.stop.is_cancelled() || !(go.infinite || is_pondering()));
    inbox.finish();
    let mut moves = best.line.iter().map(|&mv| notation::coordinates(position, mv));
    output.send(Reply::BestMove { best: moves.next(), ponder: moves.next() });
}

fn limits(Table { game, output }: &Table, go: &Go) -> Limits {
    go.problems.iter().for_each(|problem| output.tell(problem));
    let mover = game.side_to_move();
    let mut limits = Limits::of_go(go, mover);
    // A client that gives only the other side's clock still expects a move in that sort of time.
    limits.clock =
        limits.clock.or(Limits::of_go(go, !mover).clock.filter(|_| !limits.is_bounded()));
    for text in &go.search_moves {
        match notation::parse_coordinates(game.position(), text) {
            Ok(mv) => limits.moves.push(mv),
            Err(error) => output.tell(format_args!("searchmoves: {error}")),
        }
    }
    limits
}
