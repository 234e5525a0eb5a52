//! What a page can ask of the engine.

use serde::Deserialize;

use super::line::Line;
use crate::rules::game::Game;
use crate::rules::variant::Variants;
use crate::support::cancel::Cancel;
use crate::tools::hosting::limits::{ANALYSIS_LINES, REVIEW_PLIES};
use crate::tools::hosting::refusal::{Refusal, parse};

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    /// The best lines of the last position, as they improve.
    Analyse {
        lines: Option<usize>,
    },
    /// The same, briefly and with one line.
    Hint,
    /// Every move. `drawn` is whether the game ended as a draw.
    Review {
        #[serde(default)]
        drawn: bool,
    },
    /// The last move alone.
    Judge,
    Stop,
}

pub(crate) struct Job {
    /// The client's own, which every answer repeats.
    pub id: u64,
    pub request: Request,
    pub game: Game,
    pub cancel: Cancel,
}

#[derive(Deserialize)]
struct Subject {
    #[serde(default)]
    id: u64,
    #[serde(flatten)]
    line: Line,
}

impl Job {
    /// The job that a message asks for, unless it only stops the last one.
    pub fn read(text: &str, variants: &Variants) -> Result<Option<Self>, Refusal> {
        let request = parse(text)?;
        if matches!(request, Request::Stop) {
            return Ok(None);
        }
        let Subject { id, line } = parse(text)?;
        let game = line.game(variants)?;
        let plies = game.moves().len();
        match request {
            Request::Analyse { lines: Some(lines) } => {
                Refusal::unless_within(lines, ANALYSIS_LINES, "lines of analysis")?;
            }
            Request::Review { .. } | Request::Judge if plies == 0 => {
                return Err(Refusal::bad_request("there is no move to judge"));
            }
            Request::Review { .. } => {
                Refusal::unless_within(plies, REVIEW_PLIES, "half-moves in a review")?;
            }
            _ => {}
        }
        Ok(Some(Self { id, request, game, cancel: Cancel::new() }))
    }
}
