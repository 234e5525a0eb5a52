//! What a learner has done so far, as it is stored.

use serde::{Deserialize, Serialize};

const FORMAT: &str = "tabiya-learn 1";

/// A finished round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// The processor time of this round and all before it.
    pub core_hours: f64,
    pub hidden: usize,
    pub buckets: usize,
    pub test_games: u64,
    /// The candidate against the best network before it, and half of the 95% range.
    pub elo: f64,
    pub margin: f64,
    pub passed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct State {
    format: String,
    pub variant: String,
    pub core_hours: f64,
    pub rounds: Vec<Round>,
    /// The pairs of the unfinished test in which the candidate scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u32; 5],
}

impl State {
    pub fn new(variant: &str) -> Self {
        let (format, variant) = (FORMAT.into(), variant.into());
        Self { format, variant, core_hours: 0.0, rounds: Vec::new(), pairs: [0; 5] }
    }

    pub fn from_json(json: &[u8]) -> anyhow::Result<Self> {
        let value: serde_json::Value = serde_json::from_slice(json)?;
        let format = &value["format"];
        anyhow::ensure!(
            format == FORMAT,
            "its format is {format}, and this program reads \"{FORMAT}\""
        );
        Ok(serde_json::from_value(value)?)
    }

    /// The number of the round under way, from 1.
    pub fn round(&self) -> usize {
        self.rounds.len() + 1
    }

    /// The round whose network is the best, or 0 for the first network.
    pub fn best_round(&self) -> usize {
        self.rounds.iter().rposition(|round| round.passed).map_or(0, |index| index + 1)
    }
}
