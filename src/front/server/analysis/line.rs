//! How a request names a position: by a start and the moves from it, so that repetitions count.

use serde::Deserialize;

use crate::front::server::limits::LINE_PLIES;
use crate::front::server::refusal::Refusal;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variants};

#[derive(Deserialize)]
pub(super) struct Start {
    variant: String,
    fen: String,
}

#[derive(Deserialize)]
pub(super) struct Line {
    #[serde(flatten)]
    start: Start,
    #[serde(default)]
    moves: Vec<String>,
}

impl Start {
    pub fn position(&self, variants: &Variants) -> Result<AnyPosition, Refusal> {
        let variant = variants.get(&self.variant).map_err(Refusal::bad_request)?;
        variant.position(&self.fen).map_err(Refusal::bad_request)
    }
}

impl Line {
    pub fn game(&self, variants: &Variants) -> Result<Game, Refusal> {
        Refusal::unless_within(self.moves.len(), LINE_PLIES, "half-moves in a line")?;
        let mut game = Game::from_position(self.start.position(variants)?);
        for text in &self.moves {
            game.advance(read_coordinates(game.position(), text)?);
        }
        Ok(game)
    }
}

/// Annotators use null moves, which are `0000`.
pub(super) fn read_coordinates(position: &AnyPosition, text: &str) -> Result<Move, Refusal> {
    if text == "0000" && !position.in_check() {
        return Ok(Move::NULL);
    }
    parse_coordinates(position, text).map_err(|error| Refusal::IllegalMove(error.to_string()))
}
