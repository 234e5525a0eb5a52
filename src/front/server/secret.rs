//! Unguessable names. `rand::random` draws from a cryptographic generator that the system seeds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::refusal::Refusal;

/// Names a game and its file, and lets anyone who knows it watch. A number cannot name a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GameId(u64);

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

/// Holds a seat, or the right to take one.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Token(String);

impl Token {
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    /// Takes as long wherever the first difference is.
    pub fn matches(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}
