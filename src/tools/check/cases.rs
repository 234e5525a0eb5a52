//! The trials of the protocol. Each asks one thing of a fresh process, so that the conversation of a
//! failure is as short as can be.

use super::finding::Severity::{self, Habit, Protocol};
use super::probe::{PATIENCE, Probe, Trial};
use crate::formats::score::Score;
use crate::formats::uci::Reply;
use crate::play::player::check_pv;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;

pub(super) type Case = (&'static str, Severity, fn(&mut Probe) -> Trial);

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
const MOST_MOVES: &str = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
/// It ends by itself, in engines that know only one kind of limit.
const SHORT: &str = "go depth 3 movetime 200";

/// Without these, nothing more can be learned.
pub(super) const BASICS: [Case; 2] = [
    ("isready is answered", Protocol, Probe::synchronise),
    ("a search ends with a legal move", Protocol, |it| searches(it, "", "")),
];

pub(super) const PONDERING: [Case; 2] = [
    ("go ponder waits for ponderhit", Protocol, |it| ponders(it, "ponderhit")),
    ("go ponder waits for stop", Protocol, |it| ponders(it, "stop")),
];

pub(super) const CASES: &[Case] = &[
    ("it gives its name and author, and readable options", Protocol, identifies_itself),
    ("a PV is legal", Protocol, has_legal_pvs),
    ("the ponder move is legal", Protocol, has_a_legal_ponder_move),
    ("a score comes before bestmove", Habit, gives_a_score),
    ("the last PV starts with bestmove", Habit, plays_its_pv),
    ("mate is counted in moves", Protocol, counts_mate_in_moves),
    ("go depth is kept to", Protocol, keeps_to_a_depth),
    ("go nodes is kept to", Protocol, |it| limited(it, "", "go nodes 1000", 1000)),
    ("go movetime is kept to", Protocol, |it| limited(it, "", "go movetime 100", 400)),
    ("searchmoves is kept to", Protocol, keeps_to_searchmoves),
    ("White keeps to its own clock", Protocol, |it| {
        limited(it, "", "go wtime 500 btime 900000", 500)
    }),
    ("Black keeps to its own clock", Protocol, |it| {
        limited(it, "e2e4", "go wtime 900000 btime 500", 500)
    }),
    ("the increment is not spent before it is given", Protocol, |it| {
        limited(it, "", "go wtime 500 btime 500 winc 9000 binc 9000", 500)
    }),
    ("the last move before the control leaves time", Protocol, |it| {
        limited(it, "", "go wtime 1000 btime 1000 movestogo 1", 1000)
    }),
    ("one clock is enough", Habit, |it| limited(it, "", "go wtime 500", 500)),
    ("a negative clock gets a move at once", Habit, |it| {
        limited(it, "", "go wtime -20 btime 500", 500)
    }),
    ("go infinite waits for stop", Protocol, |it| waits_for_stop(it, MIDDLEGAME)),
    ("go infinite waits for stop after a mate", Protocol, |it| waits_for_stop(it, MATE_IN_ONE)),
    ("isready is answered in a search", Protocol, |it| {
        it.set_up("", "").and_then(|()| it.send("go infinite")).and_then(|()| it.synchronise())
    }),
    ("stop is heard straight after go", Protocol, |it| {
        it.set_up("", "").and_then(|()| it.send("go infinite"))?;
        it.search("stop").and_then(|_| it.expect_silence())
    }),
    ("stop is ignored when there is no search", Protocol, |it| {
        it.send("stop").and_then(|()| it.synchronise()).and_then(|()| it.expect_silence())
    }),
    ("quit ends a search", Protocol, |it| {
        it.set_up("", "").and_then(|()| it.send("go infinite")).and_then(|()| it.send("quit"))?;
        it.expect_exit()
    }),
    ("an unknown command is ignored", Protocol, |it| {
        it.send("xyzzy 1").and_then(|()| it.synchronise())
    }),
    ("words may be parted by tabs and several spaces", Protocol, |it| {
        reads(it, "position \tstartpos  moves\te2e4")
    }),
    ("a line may end in CR LF", Protocol, |it| reads(it, "position startpos moves e2e4\r")),
    ("a FEN needs no counters", Habit, |it| searches(it, "4k3/8/8/8/8/8/4P3/4K3 w - -", "e2e4")),
    ("castling is read", Protocol, |it| searches(it, "5k2/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1")),
    ("en passant is read", Protocol, |it| searches(it, "8/8/8/R2pP2k/8/8/8/K7 w - d6 0 1", "e5d6")),
    ("under-promotion is read", Protocol, |it| {
        searches(it, "8/5P1k/8/8/8/p7/8/K7 w - - 0 1", "f7f8n")
    }),
    ("a game of 600 half-moves is read", Protocol, |it| searches(it, "", &long_game())),
    ("a position with 218 moves is played", Protocol, |it| searches(it, MOST_MOVES, "")),
    ("a mated position gets a bestmove", Habit, |it| {
        it.set_up("", "f2f3 e7e5 g2g4 d8h4").and_then(|()| it.ask(SHORT, PATIENCE)).map(drop)
    }),
];

fn searches(probe: &mut Probe, fen: &str, moves: &str) -> Trial {
    probe.set_up(fen, moves)?;
    probe.search(SHORT).map(drop)
}

/// `line` must mean 1. e4.
fn reads(probe: &mut Probe, line: &str) -> Trial {
    probe.expect("", "e2e4")?;
    probe.send(line)?;
    probe.search(SHORT).map(drop)
}

fn limited(probe: &mut Probe, moves: &str, go: &str, milliseconds: u128) -> Trial {
    probe.set_up("", moves)?;
    probe.search_within(go, milliseconds)
}

fn identifies_itself(probe: &mut Probe) -> Trial {
    probe.send("uci")?;
    let lines = probe.read_until("uciok", PATIENCE)?;
    let is_unreadable = |line: &&String| line.starts_with("option") && Reply::parse(line).is_none();
    if let Some(line) = lines.iter().find(is_unreadable) {
        probe.quote(line);
        return Err("declared an option that cannot be read".into());
    }
    let lacks = |start: &&str| !lines.iter().any(|line| line.starts_with(start));
    ["id name", "id author"]
        .into_iter()
        .find(lacks)
        .map_or(Ok(()), |it| Err(format!("sent no {it}")))
}

fn has_legal_pvs(probe: &mut Probe) -> Trial {
    probe.set_up(MIDDLEGAME, "")?;
    for info in probe.search("go movetime 200")?.1.infos {
        if let Err(error) = check_pv(&probe.position, &info.pv) {
            probe.conversation.pop();
            probe.quote(&Reply::Info(info).to_string());
            return Err(format!("sent an illegal PV: {error}"));
        }
    }
    Ok(())
}

fn has_a_legal_ponder_move(probe: &mut Probe) -> Trial {
    probe.set_up(MIDDLEGAME, "")?;
    let (best, answer) = probe.search(SHORT)?;
    probe.position.make(best);
    let reply = answer.ponder.map(|text| parse_coordinates(&probe.position, &text));
    reply.transpose().map(drop).map_err(|error| format!("expects an illegal reply: {error}"))
}

fn gives_a_score(probe: &mut Probe) -> Trial {
    probe.set_up("", "")?;
    let infos = probe.search(SHORT)?.1.infos;
    infos.iter().find_map(|info| info.score).map(drop).ok_or("sent no info with a score".into())
}

fn plays_its_pv(probe: &mut Probe) -> Trial {
    probe.set_up(MIDDLEGAME, "")?;
    let (_, answer) = probe.search(SHORT)?;
    let mut best_lines = answer.infos.iter().filter(|info| info.rank.is_none_or(|rank| rank == 1));
    match best_lines.rfind(|info| !info.pv.is_empty()).map(|info| &info.pv[0]) {
        Some(first) if Some(first) != answer.best.as_ref() => {
            Err(format!("played another move than {first}, with which its last PV starts"))
        }
        _ => Ok(()),
    }
}

fn counts_mate_in_moves(probe: &mut Probe) -> Trial {
    probe.set_up("k7/8/2K5/8/8/8/8/7R w - - 0 1", "")?;
    let infos = probe.search("go depth 8 movetime 300")?.1.infos;
    match infos.iter().rev().find_map(|info| info.score) {
        // A longer mate may be found first, but 3 here is the count in half-moves.
        Some(Score::Mate(moves @ (..=1 | 3))) => Err(format!("calls a mate in 2 'mate {moves}'")),
        _ => Ok(()),
    }
}

fn keeps_to_a_depth(probe: &mut Probe) -> Trial {
    probe.set_up("", "")?;
    match probe.search("go depth 3")?.1.infos.iter().filter_map(|info| info.depth).max() {
        Some(depth @ 4..) => Err(format!("searched to depth {depth}")),
        _ => Ok(()),
    }
}

fn keeps_to_searchmoves(probe: &mut Probe) -> Trial {
    probe.set_up("", "")?;
    let best = probe.search(&format!("{SHORT} searchmoves h2h4"))?.1.best;
    best.filter(|best| best == "h2h4").map(drop).ok_or("played another move".into())
}

fn waits_for_stop(probe: &mut Probe, fen: &str) -> Trial {
    probe.set_up(fen, "")?;
    probe.send("go infinite")?;
    probe.expect_silence()?;
    probe.search("stop").map(drop)
}

fn ponders(probe: &mut Probe, end: &str) -> Trial {
    probe.send("setoption name Ponder value true")?;
    probe.set_up("", "e2e4 e7e5")?;
    probe.send("go ponder wtime 500 btime 500")?;
    probe.expect_silence()?;
    probe.search(end).map(drop)
}

/// A pawn moves now and then, so that the fifty-move rule is not what is tried.
fn long_game() -> String {
    let shuffle = " g1f3 g8f6 f3g1 f6g8".repeat(21);
    let stretches =
        ["a", "b", "c", "d", "e", "g", "h"].map(|it| format!("{shuffle} {it}2{it}3 {it}7{it}6"));
    stretches.concat().trim().into()
}
