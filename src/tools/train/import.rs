//! Training data from the PGN that match runners write.

use super::data::ScoredGame;
use crate::engine::eval::WdlModel;
use crate::formats::pgn::Record;
use crate::rules::board::{Color, Move};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// The scored game in a record, or why it is of no use. Only the scores of players whose name
/// holds `player` are taken, and `model` turns them back into the evaluation's own scale.
pub(crate) fn import(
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
    let is_wanted = |side: Color| record.tag(&side.to_string()).unwrap_or("").contains(player);
    let (mut position, mut plies) = (start.clone(), Vec::new());
    for ply in record.main_line().plies().iter().take_while(|ply| ply.mv() != Move::NULL) {
        let pawns = ply.comments().iter().find_map(|comment| pawns_in(comment));
        let scale = model.even_score(position.board().occupied().count());
        let score = pawns
            .filter(|_| is_wanted(position.side_to_move()))
            .map(|pawns| (pawns * scale).round() as i16);
        plies.push((ply.mv(), score));
        position.make(ply.mv());
    }
    let has_scores = plies.iter().any(|(_, score)| score.is_some());
    if has_scores {
        Ok(ScoredGame { start: start.clone(), plies, winner })
    } else {
        Err("no scores")
    }
}

/// The mover's score in a comment such as `+0.31/12 0.05s`. Mates and book moves have none.
fn pawns_in(comment: &str) -> Option<f32> {
    let (score, depth) = comment.split_whitespace().next()?.split_once('/')?;
    let pawns = score.parse::<f32>().ok().filter(|pawns| pawns.abs() < 50.0);
    pawns.filter(|_| depth.starts_with(|symbol: char| symbol.is_ascii_digit()))
}
