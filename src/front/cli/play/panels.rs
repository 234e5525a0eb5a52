//! What stands beside the board. Each panel follows the game as an observer.

use std::time::Duration;

use crate::rules::board::{Color, Move, Piece};
use crate::rules::game::{Game, GameEvent, Observer};
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// Something noted of each move, for as long as that move stands.
struct PerMove<T> {
    /// The position on the board, which is the one before the next move.
    position: AnyPosition,
    notes: Vec<T>,
}

impl<T> PerMove<T> {
    fn new(start: &AnyPosition) -> Self {
        Self { position: start.clone(), notes: Vec::new() }
    }

    fn update(&mut self, game: &Game, event: &GameEvent, note: impl Fn(&AnyPosition, Move) -> T) {
        match *event {
            GameEvent::MovePlayed(mv) => self.notes.push(note(&self.position, mv)),
            _ => self.notes.truncate(game.moves().len()),
        }
        self.position = game.position().clone();
    }
}

/// Each move's number, side and SAN.
pub(super) struct MoveList(PerMove<(u32, Color, String)>);

impl Observer for MoveList {
    fn notify(&mut self, game: &Game, event: &GameEvent) {
        self.0.update(game, event, |before, mv| {
            (before.fullmove_number(), before.side_to_move(), san(before, mv))
        });
    }
}

impl MoveList {
    pub fn new(start: &AnyPosition) -> Self {
        Self(PerMove::new(start))
    }

    pub fn last(&self) -> Option<&str> {
        self.0.notes.last().map(|(_, _, text)| text.as_str())
    }

    /// The last rows of the score sheet.
    pub fn rows(&self, count: usize) -> Vec<String> {
        let turns = self.0.notes.chunk_by(|one, next| one.0 == next.0).rev().take(count);
        let row = |turn: &[(u32, Color, String)]| {
            let by = |side| turn.iter().find(|note| note.1 == side).map(|note| note.2.as_str());
            let (white, black) =
                (by(Color::White).unwrap_or("..."), by(Color::Black).unwrap_or(""));
            format!("{:>3}. {white:<8}{black}", turn[0].0)
        };
        let mut rows: Vec<_> = turns.map(row).collect();
        rows.reverse();
        rows
    }
}

pub(super) struct Captures(PerMove<Option<Piece>>);

impl Observer for Captures {
    fn notify(&mut self, game: &Game, event: &GameEvent) {
        self.0.update(game, event, |before, mv| {
            Some(before.board().victim(mv)?.of(!before.side_to_move()))
        });
    }
}

impl Captures {
    pub fn new(start: &AnyPosition) -> Self {
        Self(PerMove::new(start))
    }

    /// What `side` has taken, pawns last.
    pub fn by(&self, side: Color) -> Vec<Piece> {
        let mut pieces: Vec<_> =
            self.0.notes.iter().flatten().copied().filter(|piece| piece.color() != side).collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.kind()));
        pieces
    }
}

/// Both sides' time at the last event, and the mover's after each move.
pub(super) struct Clocks {
    remaining: Option<[Duration; 2]>,
    after_moves: PerMove<Option<Duration>>,
}

impl Observer for Clocks {
    fn notify(&mut self, game: &Game, event: &GameEvent) {
        self.read(game);
        let remaining = self.remaining;
        self.after_moves
            .update(game, event, |before, _| Some(remaining?[before.side_to_move().index()]));
    }
}

impl Clocks {
    pub fn new(start: &AnyPosition) -> Self {
        Self { remaining: None, after_moves: PerMove::new(start) }
    }

    pub fn read(&mut self, game: &Game) {
        self.remaining = game.clock().map(|clock| Color::ALL.map(|side| clock.remaining(side)));
    }

    pub fn of(&self, side: Color) -> Option<String> {
        self.remaining.map(|remaining| dial(remaining[side.index()]))
    }

    pub fn after_moves(&self) -> &[Option<Duration>] {
        &self.after_moves.notes
    }
}

/// `1:30:00`, `4:59`, or `0:09.5` when tenths begin to matter.
pub(super) fn dial(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..10 => format!("0:0{seconds}.{}", time.subsec_millis() / 100),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
