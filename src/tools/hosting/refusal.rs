//! Every way to say no: a code for programs, and words for people.

use std::io;

use serde::de::DeserializeOwned;

use super::limits::{ANALYSES, ANALYSIS_BYTES, MESSAGES_A_SECOND, OFFERS};
use crate::support::text::EncodingError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    BadRequest(String),
    #[error("{0}; choose the file's encoding")]
    WrongEncoding(EncodingError),
    #[error("this server does not answer to '{0}'; start it with --allow-host if it should")]
    WrongHost(String),
    #[error("this server takes requests only from its own page")]
    WrongOrigin,
    #[error("there is nothing at this address")]
    NoSuchRoute,
    #[error("there is no such game")]
    NoSuchGame,
    #[error("there is no such analysis")]
    NoSuchAnalysis,
    #[error("the server no longer has this report; open the file and ask for it again")]
    NoSuchReport,
    #[error("the server is making another report; try again when that is done")]
    ReportBusy,
    #[error("this token holds no seat in this game")]
    WrongToken,
    #[error("this invitation is wrong or has been used; you can still watch")]
    WrongInvitation,
    #[error("watchers cannot play")]
    Watching,
    #[error("your opponent has not joined yet")]
    NotStarted,
    #[error("the game is over")]
    GameOver,
    #[error("it is not your turn")]
    OutOfTurn,
    #[error("the position changed before your move arrived")]
    Stale,
    #[error("{0}")]
    IllegalMove(String),
    #[error("{0}")]
    BadOffer(&'static str),
    #[error("the engine declines")]
    Declined,
    #[error("a message must be well formed and at most {0} bytes long")]
    TooLarge(usize),
    #[error("the limit is {0} {1}")]
    TooMany(usize, &'static str),
    #[error("too many messages; the limit is {MESSAGES_A_SECOND} a second")]
    TooFast,
    #[error("this game has reached its limit of {OFFERS} offers")]
    TooManyOffers,
    #[error("this game has reached its limit of {0} {1}")]
    TooManyConnections(usize, &'static str),
    #[error("the server has reached its limit of {0} open games (--max-games); try again later")]
    TooManyGames(usize),
    #[error("the engine is busy with other games (--threads {0}); try again shortly")]
    EngineBusy(usize),
    #[error("the server has reached its limit of {0} {1} at once; try again shortly")]
    AnalysisBusy(usize, &'static str),
    #[error("this game cannot be opened, and its file is left as it is: {0}")]
    Unreadable(String),
    #[error("this analysis cannot be opened, and its file is left as it is: {0}")]
    UnreadableAnalysis(String),
    #[error("the server has reached its limit of {ANALYSES} analyses; delete some under Open")]
    TooManyAnalyses,
    #[error(
        "this analysis and its history have reached the limit of {} MiB; download its PGN, and \
         open that to go on",
        ANALYSIS_BYTES >> 20
    )]
    AnalysisFull,
    #[error("the server could not use its disk, so nothing has changed: {0}")]
    Storage(String),
    #[error("the server failed at this request; try again")]
    Internal,
}

impl Refusal {
    pub fn bad_request(cause: impl ToString) -> Self {
        Self::BadRequest(cause.to_string())
    }

    pub fn unless_within(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        (count <= limit).then_some(()).ok_or(Self::TooMany(limit, what))
    }

    fn code(&self) -> &'static str {
        match self {
            Self::BadRequest(_) => "bad-request",
            Self::WrongEncoding(_) => "wrong-encoding",
            Self::WrongHost(_) => "wrong-host",
            Self::WrongOrigin => "wrong-origin",
            Self::NoSuchRoute => "no-such-route",
            Self::NoSuchGame => "no-such-game",
            Self::NoSuchAnalysis => "no-such-analysis",
            Self::NoSuchReport => "no-such-report",
            Self::ReportBusy => "report-busy",
            Self::WrongToken => "wrong-token",
            Self::WrongInvitation => "wrong-invitation",
            Self::Watching => "watching",
            Self::NotStarted => "not-started",
            Self::GameOver => "game-over",
            Self::OutOfTurn => "out-of-turn",
            Self::Stale => "stale",
            Self::IllegalMove(_) => "illegal-move",
            Self::BadOffer(_) => "bad-offer",
            Self::Declined => "declined",
            Self::TooLarge(_) => "too-large",
            Self::TooMany(..) => "too-many",
            Self::TooFast => "too-fast",
            Self::TooManyOffers => "too-many-offers",
            Self::TooManyConnections(..) => "too-many-connections",
            Self::TooManyGames(_) => "too-many-games",
            Self::EngineBusy(_) => "engine-busy",
            Self::AnalysisBusy(..) => "analysis-busy",
            Self::Unreadable(_) => "unreadable-game",
            Self::UnreadableAnalysis(_) => "unreadable-analysis",
            Self::TooManyAnalyses => "too-many-analyses",
            Self::AnalysisFull => "analysis-full",
            Self::Storage(_) => "storage",
            Self::Internal => "internal",
        }
    }

    pub fn value(&self) -> serde_json::Value {
        let (code, message) = (self.code(), self.to_string());
        serde_json::json!({ "type": "refused", "code": code, "message": message })
    }

    pub fn json(&self) -> String {
        self.value().to_string()
    }
}

/// A message in JSON.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text).map_err(Refusal::bad_request)
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        log::error!("the data folder failed: {error}");
        Self::Storage(error.to_string())
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::Internal
    }
}
