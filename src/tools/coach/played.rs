//! A reviewed game, from the side of one of its players.

use std::time::Duration;

use super::digest::{Digest, Mistake, Ply};
use crate::formats::pgn::Record;
use crate::rules::board::{Color, Kind, Move};
use crate::rules::game::{Game, TimeControl};
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

const LAST_MOVE_OF_OPENING: u32 = 12;
/// Besides the kings and pawns.
const PIECES_OF_AN_ENDGAME: u32 = 6;

pub(super) const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
pub(super) const CLOCKS: [&str; 3] = ["over a third", "a tenth to a third", "under a tenth"];

pub(crate) struct Played<'a> {
    pub record: &'a Record,
    pub digest: &'a Digest,
    pub side: Color,
}

/// A position where the player erred, and one move is clearly best.
pub(crate) struct Puzzle<'a> {
    pub source: &'a Record,
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub played: Move,
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub best: Move,
    pub reason: &'a str,
    /// It starts in that position, with the best move.
    pub solution: Game,
}

/// One of the player's own moves.
pub(super) struct Turn<'a> {
    pub position: AnyPosition,
    pub mv: Move,
    pub review: &'a Ply,
    /// The player's before the move, from -1 to 1.
    pub chances: f32,
    /// The share of the starting time that was left before it.
    time_left: Option<f64>,
}

impl<'a> Played<'a> {
    /// 1, ½ or 0, unless the game is unfinished.
    pub(super) fn points(&self) -> Option<f64> {
        match self.record.result() {
            "1/2-1/2" => Some(0.5),
            "*" => None,
            result => Some(f64::from(result == self.side.choose("1-0", "0-1"))),
        }
    }

    pub(super) fn title(&self) -> String {
        let [white, black] = ["White", "Black"].map(|tag| self.record.tag(tag).unwrap_or("?"));
        let date = self.record.date().map(|date| format!(", {date}")).unwrap_or_default();
        format!("{white} - {black}{date}")
    }

    fn control(&self) -> Option<TimeControl> {
        self.record.tag("TimeControl")?.parse().ok()
    }

    /// By the time for forty moves, as on Lichess.
    pub(super) fn pace(&self) -> &'static str {
        match self.control().map(|it| (it.base() + 40 * it.increment()).as_secs()) {
            Some(..180) => "bullet",
            Some(..480) => "blitz",
            Some(..1500) => "rapid",
            Some(_) => "classical",
            None => "other",
        }
    }

    pub(super) fn turns(&self) -> Vec<Turn<'a>> {
        let base = self.control().map(TimeControl::base).filter(|base| !base.is_zero());
        let (mut position, mut chances) = (self.record.start().clone(), 0.0);
        let (mut turns, mut clock): (_, Option<Duration>) = (Vec::new(), None);
        for (ply, review) in self.record.main_line().plies().iter().zip(&self.digest.plies) {
            if position.side_to_move() == self.side {
                let time_left =
                    clock.or(ply.clock()).zip(base).map(|(it, base)| it.div_duration_f64(base));
                turns.push(Turn {
                    position: position.clone(),
                    mv: ply.mv(),
                    review,
                    chances,
                    time_left,
                });
                clock = ply.clock();
            }
            chances = review.chances * self.side.choose(1.0, -1.0);
            position.make(ply.mv());
        }
        turns
    }

    pub fn puzzles(&self) -> impl Iterator<Item = Puzzle<'a>> {
        self.turns().into_iter().filter_map(|turn| {
            let mistake = turn.review.mistake.as_ref().filter(|mistake| mistake.is_puzzle)?;
            let solution = turn.solution(mistake);
            let best = solution.moves().next()?;
            Some(Puzzle {
                source: self.record,
                played: turn.mv,
                best,
                reason: &mistake.reason,
                solution,
            })
        })
    }
}

impl Puzzle<'_> {
    pub fn pgn(&self) -> String {
        let mut record = Record::from_game(&self.solution);
        for name in ["Site", "Date", "White", "Black"] {
            self.source.tag(name).into_iter().for_each(|value| record.set_tag(name, value));
        }
        record.set_tag("Event", "Find the best move");
        record.plies_mut()[0].add_comment(&format!("In the game, {}", self.reason));
        record.to_string()
    }
}

impl Turn<'_> {
    /// A game that starts here, and follows the better line.
    pub fn solution(&self, mistake: &Mistake) -> Game {
        let mut game = Game::from_position(self.position.clone());
        for text in &mistake.line {
            let Ok(mv) = parse_coordinates(game.position(), text) else { break };
            game.advance(mv);
        }
        game
    }

    /// An index into [`PHASES`].
    pub fn phase(&self) -> usize {
        let board = self.position.board();
        let pieces = board.occupied() & !board.of_kind(Kind::PAWN) & !board.of_kind(Kind::KING);
        match pieces.count() {
            ..=PIECES_OF_AN_ENDGAME => 2,
            _ => usize::from(self.position.fullmove_number() > LAST_MOVE_OF_OPENING),
        }
    }

    /// An index into [`CLOCKS`].
    pub fn clock(&self) -> Option<usize> {
        self.time_left.map(|share| usize::from(share <= 1.0 / 3.0) + usize::from(share < 0.1))
    }
}
