//! Training data from the PGN that match runners write.

use super::data::ScoredGame;
use crate::engine::eval::WdlModel;
use crate::formats::pgn::Record;
use crate::rules::board::{Color, Move};
use crate::rules::game::Status;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::text::plain_name;

/// A game that is won off the board needs a last score of this many pawns for the winner.
const WINNING: f32 = 1.0;
/// A game that is drawn off the board may not have both players agree on a lead this large.
const DECISIVE: f32 = 3.0;

pub(super) fn player_name(record: &Record, side: Color) -> String {
    plain_name(record.tag(&side.to_string()).unwrap_or("?"))
}

/// OpenBench strips the Termination tag, so only the scores betray a loss on time or by a crash.
pub(super) fn contradicts_scores(record: &Record, winner: Option<Color>) -> bool {
    if record.tag("Termination").is_some() {
        return false;
    }
    match record.to_game().status() {
        Status::Active | Status::Check => {}
        Status::Checkmate => return winner != Some(!record.end().side_to_move()),
        _ => return winner.is_some(),
    }
    let movers = std::iter::successors(Some(!record.end().side_to_move()), |&side| Some(!side));
    let plies = record.main_line().plies().iter().rev().zip(movers);
    let mut for_white = plies.filter_map(|(ply, mover)| {
        Some(ply.comments().iter().find_map(|comment| score_in(comment))? * mover.choose(1.0, -1.0))
    });
    let last = for_white.next().unwrap_or_default();
    let previous = for_white.next().unwrap_or(last);
    match winner {
        Some(winner) => last * winner.choose(1.0, -1.0) < WINNING,
        None => last.min(previous) >= DECISIVE || last.max(previous) <= -DECISIVE,
    }
}

/// The scored game in a record, or why it is of no use. Only the scores of players whose name
/// holds `player` are taken, and `model` turns them back into the evaluation's own scale.
pub(super) fn import(
    record: &Record,
    player: &str,
    model: WdlModel,
) -> Result<ScoredGame, &'static str> {
    let AnyPosition::Chess(start) = record.start() else { return Err("another variant") };
    let winner = match record.result() {
        "1-0" => Some(Color::White),
        "0-1" => Some(Color::Black),
        "1/2-1/2" => None,
        _ => return Err("no result"),
    };
    let termination = record.tag("Termination").unwrap_or("normal").to_lowercase();
    if !matches!(termination.as_str(), "normal" | "adjudication") {
        return Err("not decided on the board");
    }
    let is_wanted = Color::ALL.map(|side| player_name(record, side).contains(player));
    let (mut position, mut plies) = (start.clone(), Vec::new());
    for ply in record.main_line().plies().iter().take_while(|ply| ply.mv() != Move::NULL) {
        let pawns = ply.comments().iter().find_map(|comment| pawns_in(comment));
        let scale = model.even_score(position.board().occupied().count());
        let score = pawns
            .filter(|_| is_wanted[position.side_to_move().index()])
            .map(|pawns| (pawns * scale).round() as i16);
        plies.push((ply.mv(), score));
        position.make(ply.mv());
    }
    let has_scores = plies.iter().any(|(_, score)| score.is_some());
    if has_scores {
        Ok(ScoredGame { start: start.clone().into(), plies, winner })
    } else {
        Err("no scores")
    }
}

/// The mover's score in a comment such as `+0.31/12 0.05s`. Mates and book moves have none.
fn pawns_in(comment: &str) -> Option<f32> {
    score_in(comment).filter(|pawns| pawns.abs() < 50.0)
}

/// The same, with a mate as an infinite score.
fn score_in(comment: &str) -> Option<f32> {
    let (score, depth) = comment.split_whitespace().next()?.split_once('/')?;
    let pawns = match score.split_once('M') {
        Some(("" | "+", _)) => Some(f32::INFINITY),
        Some(("-", _)) => Some(f32::NEG_INFINITY),
        _ => score.parse().ok(),
    };
    pawns.filter(|_| depth.starts_with(|symbol: char| symbol.is_ascii_digit()))
}
