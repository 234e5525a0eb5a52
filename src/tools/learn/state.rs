//! What a learner has done so far, as it is stored.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "tabiya-learn 2";
/// It tested each round against the best network before it.
const FORMAT_1: &str = "tabiya-learn 1";
/// A match that one side sweeps has no finite Elo.
pub(super) const LARGEST_ELO: f64 = 800.0;
const MOST_CORE_HOURS: f64 = 1e9;

/// A finished round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// The processor time of this round and all before it.
    pub core_hours: f64,
    pub hidden: usize,
    pub buckets: usize,
    /// None are played in most rounds.
    pub test_games: u64,
    /// The round whose network it was tested against. 0 is the first network.
    #[serde(default)]
    pub opponent: usize,
    /// The result, and half of its 95% range.
    pub elo: f64,
    pub margin: f64,
    /// Whether the learner went on with its network.
    pub passed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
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
        ensure!(
            format == FORMAT || format == FORMAT_1,
            "its format is {format}, and this program reads up to \"{FORMAT}\""
        );
        serde_json::from_value::<Self>(value)?.migrated().checked()
    }

    fn migrated(mut self) -> Self {
        if self.format == FORMAT_1 {
            let mut best = 0;
            for (number, round) in (1..).zip(&mut self.rounds) {
                round.opponent = best;
                best = if round.passed { number } else { best };
            }
            // The unfinished test had other rules, so it starts again.
            (self.format, self.pairs) = (FORMAT.into(), [0; 5]);
        }
        self
    }

    /// Refuses figures that no run could have written, since the plot cannot draw them.
    fn checked(self) -> anyhow::Result<Self> {
        let (mut earlier, total) = (0.0, self.core_hours);
        ensure!((0.0..=MOST_CORE_HOURS).contains(&total), "core_hours is out of range");
        for (number, round) in (1..).zip(&self.rounds) {
            for (name, value, range) in [
                ("core_hours", round.core_hours, earlier..=total),
                ("elo", round.elo, -LARGEST_ELO..=LARGEST_ELO),
                ("margin", round.margin, 0.0..=LARGEST_ELO),
            ] {
                ensure!(range.contains(&value), "in round {number}, {name} is out of range");
            }
            earlier = round.core_hours;
        }
        Ok(self)
    }

    /// The number of the round under way, from 1.
    pub fn round(&self) -> usize {
        self.rounds.len() + 1
    }

    /// The round whose network the learner goes on with, or 0 for the first network.
    pub fn best_round(&self) -> usize {
        self.rounds.iter().rposition(|round| round.passed).map_or(0, |index| index + 1)
    }
}
