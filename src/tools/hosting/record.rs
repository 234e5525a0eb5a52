//! What a game's file holds. Changing a name here changes the format.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::refusal::Refusal;
use super::secret::{GameId, Token};
use super::store::Filed;
use crate::rules::board::Color;
use crate::rules::game::Game;

impl Filed for GameId {
    const KIND: &str = "game";
    const VERSION: &str = "1";
    const MISSING: Refusal = Refusal::NoSuchGame;
    const UNREADABLE: fn(String) -> Refusal = Refusal::Unreadable;
    type Start = Start;
    type Record = Record;
}

/// A `Color`, as files and messages spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.choose(Self::White, Self::Black)
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        if side == Side::White { Self::White } else { Self::Black }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "seat", rename_all = "lowercase")]
pub(crate) enum Seat {
    Empty { invitation: Token },
    Person { name: String, token: Token },
    Engine { level: u8 },
}

impl Seat {
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Empty { .. } => None,
            Self::Person { name, .. } => Some(name.clone()),
            Self::Engine { level } => Some(format!("Tabiya level {level}")),
        }
    }

    pub fn level(&self) -> Option<u8> {
        if let Self::Engine { level } = *self { Some(level) } else { None }
    }
}

/// The first record of a file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Start {
    /// In seconds since 1970.
    pub created: u32,
    pub variant: String,
    /// The variant's definition, which is empty for a built-in one. Release 0.2.0 stored none.
    pub rules: Option<String>,
    pub fen: String,
    pub tc: Option<String>,
    pub white: Seat,
    pub black: Seat,
}

/// Each later record.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub event: Event,
    /// White's and Black's milliseconds after the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<[u64; 2]>,
}

impl Record {
    pub fn plain(event: Event) -> Self {
        Self { event, clock: None }
    }

    pub fn timed(event: Event, game: &Game) -> Self {
        let clock = game.clock().map(|clock| Color::ALL.map(|side| millis(clock.remaining(side))));
        Self { event, clock }
    }
}

/// The time since 1970.
pub(crate) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Rounds up, so that zero means a fallen flag.
pub(crate) fn millis(time: Duration) -> u64 {
    time.as_nanos().div_ceil(1_000_000) as u64
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Event {
    Join {
        side: Side,
        name: String,
        token: Token,
    },
    Move {
        #[serde(rename = "move")]
        coordinates: String,
    },
    Offer {
        by: Side,
        offer: OfferKind,
    },
    Decline,
    TakeBack {
        plies: usize,
    },
    /// An end that the moves alone do not imply.
    End {
        winner: Option<Side>,
        by: Cause,
    },
    /// The first wish for another game, and the name that is set aside for it.
    Rematch {
        by: Side,
        game: GameId,
    },
    /// The game left memory with its clock running, `at` milliseconds into a run of the server.
    Idle {
        run: u64,
        at: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OfferKind {
    Draw,
    TakeBack,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cause {
    Resignation,
    Agreement,
    Time,
    Claim,
    Forfeit,
}
