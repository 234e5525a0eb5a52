//! Principal variations, from this engine or another.

use crate::engine::Searcher;
use crate::engine::search::{Limits, Report};
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::support::cancel::Cancel;

/// A game that the side to move has won by a rule other than mate.
const WON: Score = Score::Centipawns(10_000);

#[derive(Clone, Debug)]
pub(crate) struct Pv {
    /// 1 for the best.
    pub rank: usize,
    pub line: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub depth: u32,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub nodes: u64,
}

impl Pv {
    /// What stands in for a search when the rules have ended the game.
    pub fn of_finished(game: &Game) -> Option<Self> {
        let score = match game.outcome()?.winner {
            None => Score::Centipawns(0),
            Some(winner) if winner == game.side_to_move() => WON,
            Some(_) => Score::Mate(0),
        };
        Some(Self { rank: 1, line: Vec::new(), score, depth: 0, nodes: 0 })
    }
}

impl From<&Report> for Pv {
    fn from(report: &Report) -> Self {
        let Report { rank, score, depth, nodes, .. } = *report;
        Self { rank, line: report.line.clone(), score, depth, nodes }
    }
}

/// The latest PV of each rank.
#[derive(Default)]
pub(crate) struct MultiPv(Vec<Pv>);

impl MultiPv {
    /// The lines of one search, or `None` if it was cancelled.
    pub fn search(
        searcher: &mut Searcher,
        game: &Game,
        limits: &Limits,
        cancel: &Cancel,
    ) -> Option<Vec<Pv>> {
        let mut found = Self::default();
        searcher.analyse(game, limits, cancel, |report| found.update(report.into()));
        (!cancel.is_cancelled()).then(|| found.lines())
    }

    pub fn update(&mut self, pv: Pv) {
        match self.0.binary_search_by_key(&pv.rank, |known| known.rank) {
            Ok(index) => self.0[index] = pv,
            Err(index) => self.0.insert(index, pv),
        }
    }

    /// Best first. Halfway through an iteration, a move that has risen stands at its old rank too,
    /// and is left out there.
    pub fn lines(&self) -> Vec<Pv> {
        let mut lines: Vec<Pv> = Vec::new();
        for pv in &self.0 {
            if lines.iter().all(|better| better.line.first() != pv.line.first()) {
                lines.push(pv.clone());
            }
        }
        lines
    }

    #[cfg(feature = "cli")]
    pub fn nodes(&self) -> u64 {
        self.0.iter().map(|pv| pv.nodes).max().unwrap_or(0)
    }
}

#[cfg(feature = "cli")]
pub(crate) fn score_json(score: Score) -> serde_json::Value {
    match score {
        Score::Centipawns(value) => serde_json::json!({ "cp": value }),
        Score::Mate(moves) => serde_json::json!({ "mate": moves }),
    }
}
