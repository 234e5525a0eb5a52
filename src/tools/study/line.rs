//! How a request names a position: by a start and the moves from it, so that repetitions count.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::tools::hosting::limits::TREE_MOVES;
use crate::tools::hosting::record::Side;
use crate::tools::hosting::referee::read_move;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::view;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Start {
    pub variant: String,
    fen: String,
    /// The half-moves before it, by which a page numbers moves.
    #[serde(default)]
    ply: u64,
}

#[derive(Deserialize)]
pub(super) struct Line {
    #[serde(flatten)]
    start: Start,
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Step {
    #[serde(flatten)]
    line: Line,
    /// One more move, as a person would type it.
    #[serde(rename = "move")]
    text: Option<String>,
}

impl Start {
    pub fn of(position: &AnyPosition) -> Self {
        let ply = 2 * u64::from(position.fullmove_number().saturating_sub(1))
            + position.side_to_move().choose(0, 1);
        Self { variant: Variant::of(position).name().into(), fen: position.fen(), ply }
    }

    pub fn position(&self, variants: &Variants) -> Result<AnyPosition, Refusal> {
        let variant = variants.get(&self.variant).map_err(Refusal::bad_request)?;
        variant.position(&self.fen).map_err(Refusal::bad_request)
    }
}

impl Line {
    pub fn game(&self, variants: &Variants) -> Result<Game, Refusal> {
        Refusal::unless_within(self.moves.len(), TREE_MOVES, "half-moves in a line")?;
        let mut game = Game::from_position(self.start.position(variants)?);
        for text in &self.moves {
            game.advance(read_coordinates(game.position(), text)?);
        }
        Ok(game)
    }
}

impl Step {
    /// The position that it leads to, and what can be done there.
    pub fn describe(&self, variants: &Variants) -> Result<Value, Refusal> {
        let (mut game, mut played) = (self.line.game(variants)?, None);
        if let Some(text) = &self.text {
            let mv = read_move(&game, text)?;
            played = Some(view::played(game.position(), mv));
            game.advance(mv);
        }
        Ok(json!({
            "played": played,
            "position": view::position(&game),
            "turn": Side::from(game.side_to_move()),
            "legal": view::move_texts(&game),
            "outcome": view::outcome(&game),
        }))
    }
}

/// Annotators use null moves, which are `0000`.
pub(super) fn read_coordinates(position: &AnyPosition, text: &str) -> Result<Move, Refusal> {
    if text == "0000" && !position.in_check() {
        return Ok(Move::NULL);
    }
    parse_coordinates(position, text).map_err(|error| Refusal::IllegalMove(error.to_string()))
}
