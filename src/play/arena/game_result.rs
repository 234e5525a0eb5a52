//! What the standings need to know of a game.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::formats::pgn::Record;
use crate::play::player::FaultCounts;
use crate::rules::board::Color;
use crate::rules::game::{Ending, Game, Status};
use crate::rules::position::Position;

/// The comment on a move of the opening.
pub(super) const BOOK: &str = "book";
pub(super) const FAULT_TAGS: [&str; 2] = ["WhiteFaults", "BlackFaults"];

/// A finished game, without its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameResult {
    /// White and Black.
    pub(super) players: [usize; 2],
    pub(super) winner: Option<Color>,
    /// Shared with the game that has the same opening and the colours swapped.
    pub(super) pair: Option<u64>,
    /// `checkmate`, `time` and so on.
    pub(super) ending: String,
    pub(super) faults: [FaultCounts; 2],
    /// The same for two games that are the same. A bare result has none.
    pub(super) fingerprint: Option<u64>,
}

impl GameResult {
    /// The result of a game from PGN, if it has one. `players` are White and Black.
    pub fn of_record(record: &Record, players: [usize; 2], pair: Option<u64>) -> Option<Self> {
        let winner = match record.result() {
            "1-0" => Some(Color::White),
            "0-1" => Some(Color::Black),
            "1/2-1/2" => None,
            _ => return None,
        };
        let game = record.to_game();
        let ending = match (record.tag("Termination"), game.status()) {
            (Some("time forfeit"), _) => Ending::FlagFall(game.side_to_move()),
            (Some("rules infraction"), _) => Ending::Forfeit(String::new()),
            (Some("adjudication"), _) => Ending::Adjudication,
            (_, Status::Active | Status::Check) if winner.is_some() => Ending::Resignation,
            (_, Status::Active | Status::Check) => Ending::Agreement,
            (_, status) => Ending::Rule(status),
        };
        let faults = FAULT_TAGS
            .map(|tag| record.tag(tag).and_then(|text| text.parse().ok()).unwrap_or_default());
        let fingerprint = fingerprint(&game, book_plies(record), players);
        Some(Self { players, winner, pair, ending: label(&ending), faults, fingerprint })
    }
}

pub(super) fn book_plies(record: &Record) -> usize {
    let plies = record.main_line().plies().iter();
    plies
        .take_while(|ply| ply.comments().first().is_some_and(|text| text.starts_with(BOOK)))
        .count()
}

/// It starts after the book, so that openings that transpose count as one.
pub(super) fn fingerprint(game: &Game, book_plies: usize, players: [usize; 2]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    (players, &game.earlier_keys()[book_plies..], game.position().key()).hash(&mut hasher);
    (game.moves().len() > 0).then(|| hasher.finish())
}

pub(super) fn label(ending: &Ending) -> String {
    match ending {
        Ending::Rule(status) => status.to_string().trim_start_matches("the ").into(),
        Ending::Resignation => "resignation".into(),
        Ending::Agreement => "agreement".into(),
        Ending::FlagFall(_) => "time".into(),
        Ending::Forfeit(_) => "forfeit".into(),
        Ending::Adjudication => "adjudication".into(),
    }
}
