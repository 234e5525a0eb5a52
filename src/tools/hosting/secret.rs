//! Unguessable names. `rand::random` draws from a cryptographic generator that the system seeds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::refusal::Refusal;

/// Names a game and its file, and lets anyone who knows it watch. A number cannot name a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct GameId(u64);

impl GameId {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for GameId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        u64::from_str_radix(text, 16).map(Self).or(Err(Refusal::NoSuchGame))
    }
}

impl From<GameId> for String {
    fn from(id: GameId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for GameId {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

/// Names an analysis or a report, and lets anyone who knows it read and change it. Its maker
/// draws it, so that a request to make it can safely be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AnalysisId(u128);

impl fmt::Display for AnalysisId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for AnalysisId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let id = u128::from_str_radix(text, 16).map(Self).ok();
        let malformed =
            || Refusal::bad_request("the id of an analysis or a report is 32 of 0-9 and a-f");
        id.filter(|id| id.to_string() == text).ok_or_else(malformed)
    }
}

/// Holds a seat, or the right to take one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Token(String);

impl Token {
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    /// Refuses one that a client has drawn, unless it has the form of ours.
    pub fn well_formed(self) -> Result<Self, Refusal> {
        let is_ours = self.0.len() == 32 && self.0.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_ours
            .then_some(self)
            .ok_or_else(|| Refusal::bad_request("a token is 32 random hex digits"))
    }

    /// Takes as long wherever the first difference is.
    pub fn matches(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}
