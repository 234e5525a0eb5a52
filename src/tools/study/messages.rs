//! What the engine tells a page. Every score and chance is for White.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::engine::search::Report;
use crate::engine::tablebase::{Outlook, Tablebase, Wdl};
use crate::formats::score::Score;
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::tools::hosting::view;
use crate::tools::review::{
    MultiPv, Progress, Pv, Review, ReviewedMove, score_json, winning_chances,
};

/// The most plies of a PV that are sent.
const SHOWN_PLIES: usize = 16;

/// No evaluation is this large: it is a tablebase's win, or one by a rule other than mate.
const PROVEN: i32 = 5000;

/// The best lines of one position so far.
pub(super) struct LiveLines<'a> {
    position: &'a AnyPosition,
    pub found: MultiPv,
    depth: u32,
    wdl: Option<[u32; 3]>,
    tablebase: Option<Value>,
}

impl<'a> LiveLines<'a> {
    pub fn new(game: &'a Game, tablebase: &Tablebase) -> Self {
        let position = game.position();
        let tablebase = match position {
            AnyPosition::Chess(chess) if game.outcome().is_none() => probe(chess, tablebase),
            _ => None,
        };
        Self { position, found: MultiPv::default(), depth: 0, wdl: None, tablebase }
    }

    /// Whether the report is news. Each time slice starts again from depth 1.
    pub fn update(&mut self, report: &Report) -> bool {
        if report.depth < self.depth {
            return false;
        }
        if report.rank == 1 {
            let [win, draw, loss] = report.wdl;
            self.wdl = Some(self.position.side_to_move().choose(report.wdl, [loss, draw, win]));
            self.depth = report.depth;
        }
        self.found.update(report.into());
        true
    }

    pub fn json(&self, done: bool) -> Value {
        let side = self.position.side_to_move();
        let line = |pv: &Pv| {
            let chances = winning_chances(pv.score) * side.choose(1.0, -1.0);
            let score = (pv.score != Score::Mate(0)).then(|| pv.score.for_white(side));
            let moves = moves(self.position, &pv.line[..pv.line.len().min(SHOWN_PLIES)]);
            json!({ "score": score_text(score, chances), "chances": chances, "moves": moves })
        };
        json!({
            "type": "lines",
            "depth": self.depth,
            "lines": self.found.lines().iter().map(line).collect::<Vec<_>>(),
            "wdl": self.wdl,
            "tablebase": self.tablebase,
            "done": done,
        })
    }
}

/// `+0.31`, `-M2`, or the result if that is certain.
fn score_text(score: Option<Score>, chances: f64) -> String {
    let is_proven =
        |score: &Score| matches!(score, Score::Centipawns(value) if value.abs() >= PROVEN);
    match score.filter(|score| !is_proven(score)) {
        None if score.is_some_and(|score| score.tablebase_verdict().is_some()) => {
            format!("tablebase win for {}", if chances > 0.0 { Color::White } else { Color::Black })
        }
        Some(score) => score.to_string(),
        None => if chances > 0.0 { "1-0" } else { "0-1" }.into(),
    }
}

fn moves(position: &AnyPosition, line: &[Move]) -> Vec<Value> {
    let mut position = position.clone();
    let play = |&mv: &Move| {
        let shown = view::played(&position, mv);
        position.make(mv);
        shown
    };
    line.iter().map(play).collect()
}

/// The tables' result, and that of each move, best first.
fn probe(position: &Chess, tablebase: &Tablebase) -> Option<Value> {
    let (outlook, side) = (tablebase.outlook(position)?, position.side_to_move());
    let outcome_of = |mv: Move| {
        let mut after = position.clone();
        after.make(mv);
        Some((tablebase.outlook(&after)?, tablebase.dtz(&after), mv))
    };
    let mut outcomes: Vec<_> = position.legal_moves().into_iter().filter_map(outcome_of).collect();
    outcomes.sort_by_key(|&(after, dtz, _)| (after.proven(), Reverse(dtz)));
    let any = AnyPosition::from(position.clone());
    let row = |(after, dtz, mv): (Outlook, Option<i32>, Move)| {
        let mut row = view::played(&any, mv);
        row["result"] = result_text(after, !side).into();
        row["dtz"] = dtz.filter(|_| after.proven() != Wdl::Draw).map(i32::abs).into();
        row
    };
    let moves: Vec<_> = outcomes.into_iter().map(row).collect();
    Some(json!({ "result": result_text(outlook, side), "moves": moves }))
}

fn result_text(outlook: Outlook, mover: Color) -> String {
    let winner = |wdl| if wdl == Wdl::Win { mover } else { !mover };
    match outlook {
        Outlook::Sure(wdl @ (Wdl::Win | Wdl::Loss)) => format!("{} wins", winner(wdl)),
        Outlook::Sure(Wdl::Draw) => "Draw".into(),
        Outlook::Sure(Wdl::CursedWin | Wdl::BlessedLoss) => "Draw by the fifty-move rule".into(),
        Outlook::InDoubt(wdl) => format!("{} wins, unless the fifty-move rule draws", winner(wdl)),
    }
}

pub(super) fn progress(Progress { done, total }: Progress) -> Value {
    json!({ "type": "progress", "done": done, "total": total })
}

/// `review` is of the game's last moves, or of all.
pub(super) fn review(game: &Game, review: &Review) -> Value {
    let mut position = game.start().clone();
    let (mut reviewed, first) = (Vec::new(), game.moves().len() - review.moves().len());
    for (ply, mv) in game.moves().enumerate() {
        let index = ply.checked_sub(first);
        reviewed.extend(index.map(|index| reviewed_move(&position, &review.moves()[index])));
        position.make(mv);
    }
    json!({
        "type": "review",
        "chances": review.first_chances,
        "white": review.tally(Color::White).json(),
        "black": review.tally(Color::Black).json(),
        "moves": reviewed,
    })
}

fn reviewed_move(position: &AnyPosition, reviewed: &ReviewedMove) -> Value {
    let fault = reviewed.fault.as_ref().map(|fault| {
        json!({
            "judgement": fault.judgement,
            "reason": fault.reason,
            "comment": fault.comment,
            "better": moves(position, &fault.better[0].0),
        })
    });
    json!({
        "eval": reviewed.score.map(score_json),
        "score": score_text(reviewed.score, reviewed.chances),
        "chances": reviewed.chances,
        "fault": fault,
    })
}
