//! The text that trainers exchange: `FEN | score | result` on each line, both for White.

use std::io::{self, Write};

use super::data::ScoredGame;
use super::target::is_learned_from;
use crate::rules::board::Color;
use crate::rules::position::Position;
use crate::rules::variant::Variant;
use crate::support::text::excerpt;

/// Writes the positions that our own trainer would learn from, and returns their number.
pub(crate) fn write(game: &ScoredGame, output: &mut impl Write) -> io::Result<u64> {
    let result = game.winner.map_or("0.5", |winner| winner.choose("1.0", "0.0"));
    // Stored games are all read as Chess960, whose castling letters few trainers know.
    let plain = Variant::Chess.infer(&game.start.fen());
    let (mut position, mut written) = (plain.unwrap_or_else(|_| game.start.clone()), 0);
    for &(mv, score) in &game.plies {
        if let Some(score) = score.filter(|&score| is_learned_from(&position, mv, score)) {
            let for_white = position.side_to_move().choose(score, -score);
            writeln!(output, "{} | {for_white} | {result}", position.fen())?;
            written += 1;
        }
        position.make(mv);
    }
    Ok(written)
}

/// A line as a game of one move. There is none if the position has no quiet move.
pub(crate) fn read(line: &str) -> Result<Option<ScoredGame>, String> {
    let [fen, score, result] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
        return Err("write FEN | score | result".into());
    };
    let start = Variant::Chess.infer(fen).map_err(|error| error.to_string())?;
    let for_white = score.parse::<i16>().ok().filter(|&score| score != i16::MIN);
    let for_white = for_white.ok_or_else(|| {
        format!("the score '{}' is no whole number from -32767 to 32767", excerpt(score))
    })?;
    let winner = match result.trim_matches(['[', ']']) {
        "1.0" | "1" | "1-0" => Some(Color::White),
        "0.0" | "0" | "0-1" => Some(Color::Black),
        "0.5" | "1/2" | "1/2-1/2" => None,
        _ => return Err(format!("the result '{}' is not 1.0, 0.5 or 0.0", excerpt(result))),
    };
    let mut moves = start.legal_moves();
    moves.retain(|&mv| !start.board().is_noisy(mv));
    // Games are held out by their moves, so the move that stands in must be well spread.
    let mv = start.key().checked_rem(moves.len() as u64).map(|index| moves[index as usize]);
    let score = start.side_to_move().choose(for_white, -for_white);
    Ok(mv.map(|mv| ScoredGame { start, plies: vec![(mv, Some(score))], winner }))
}
