//! What is kept of a game's review.

use serde::{Deserialize, Serialize};

use crate::engine::search::Limits;
use crate::formats::pgn::Record;
use crate::formats::uci::Command;
use crate::rules::board::Color;
use crate::rules::game::Game;
use crate::rules::notation::coordinates;
use crate::rules::position::Position;
use crate::rules::variant::Variant;
use crate::tools::review::{Effort, Fault, Judgement, Pv, Review, winning_chances};

/// For each position.
pub(crate) const USUAL_NODES: u64 = 40_000;
/// In a puzzle, every other move loses at least this much of the winning chances.
const CLEARLY_BEST: f64 = 0.3;
/// A puzzle does not ask for the slowest way to lose.
const LEAST_CHANCES: f64 = -0.2;
/// How much longer a possible puzzle is searched.
const PUZZLE_EFFORT: u64 = 4;

/// Gives so many of the best lines, unless it is cancelled.
type Search<'a> = dyn FnMut(&Game, &Limits, usize) -> Option<Vec<Pv>> + 'a;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Digest {
    /// The game, as [`key`] gives it.
    pub key: String,
    /// For each position.
    pub nodes: u64,
    /// White's and Black's.
    pub accuracy: [Option<f64>; 2],
    pub plies: Vec<Ply>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ply {
    /// White's after the move, from -1 to 1.
    pub chances: f32,
    pub accuracy: Option<f32>,
    /// A mistake or a blunder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mistake {
    pub reason: String,
    pub tactic: Option<String>,
    pub missed: bool,
    /// The better line, in coordinates.
    pub line: Vec<String>,
    /// Whether its first move is the only good one.
    pub is_puzzle: bool,
}

/// The same for the same moves under the same rules, whatever the tags and comments say.
pub(crate) fn key(record: &Record) -> String {
    let position = Command::position(record.start(), record.moves());
    let variant = Variant::of(record.start());
    let text = format!("{} {position} {}", variant.name(), record.result());
    format!("{:016x}", twox_hash::XxHash64::oneshot(0, text.as_bytes()))
}

impl Digest {
    /// Reviews a game, unless it is cancelled.
    pub fn of(record: &Record, nodes: u64, search: &mut Search) -> Option<Self> {
        let best = |game: &Game, limits: &Limits, _| search(game, limits, 1).ok_or(());
        let review = Review::of_record(record, &Effort::Fixed(Limits::nodes(nodes)), best).ok()?;
        let (mut game, mut plies) = (Game::from_position(record.start().clone()), Vec::new());
        for reviewed in review.moves() {
            let mistake = match reviewed.fault.as_ref() {
                Some(fault) if fault.judgement >= Judgement::Mistake => {
                    Some(Mistake::of(fault, &game, nodes, search)?)
                }
                _ => None,
            };
            let accuracy = reviewed.accuracy().map(|percent| percent as f32);
            plies.push(Ply { chances: reviewed.chances as f32, accuracy, mistake });
            game.advance(reviewed.played);
        }
        let accuracy = Color::ALL.map(|side| review.tally(side).accuracy());
        Some(Self { key: key(record), nodes, accuracy, plies })
    }
}

impl Mistake {
    fn of(fault: &Fault, game: &Game, nodes: u64, search: &mut Search) -> Option<Self> {
        let (better, limits) =
            (&fault.better[0].0, Limits::nodes(nodes.saturating_mul(PUZZLE_EFFORT)));
        let is_puzzle = match &search(game, &limits, 2)?[..] {
            [best, second] if best.line.first() == better.first() => {
                let [best, second] = [best, second].map(|pv| winning_chances(pv.score));
                best >= LEAST_CHANCES && best - second >= CLEARLY_BEST
            }
            _ => false,
        };
        let mut position = game.position().clone();
        let line = better.iter().map(|&mv| {
            let text = coordinates(&position, mv);
            position.make(mv);
            text
        });
        let (reason, tactic) = (fault.reason.clone(), fault.tactic.map(|it| it.to_string()));
        Some(Self { reason, tactic, missed: fault.is_missed, line: line.collect(), is_puzzle })
    }
}
