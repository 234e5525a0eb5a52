//! What a search has found.

use std::time::Duration;

use crate::formats::score::Score;
use crate::formats::uci::Info;
use crate::rules::board::Move;
use crate::rules::notation;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

/// One line of play, as a search sees it after an iteration.
///
/// ```
/// use tabiya::{Cancel, Game, Limits, Searcher};
///
/// let report = Searcher::new().analyse(&Game::new(), &Limits::depth(4), &Cancel::new(), |_| {});
/// assert_eq!((report.rank, report.depth, report.wdl.iter().sum()), (1, 4, 1000));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// 1 for the best line, 2 for the next best, and so on.
    pub rank: usize,
    /// The moves expected. It is empty only if the position has no legal move.
    pub line: Vec<Move>,
    /// The line's worth to the side to move.
    pub score: Score,
    /// The chances of a win, a draw and a loss, in thousandths. All are 0 if another engine gives none.
    pub wdl: [u32; 3],
    /// The iteration, in plies.
    pub depth: u32,
    /// The deepest ply that it reached.
    pub selective_depth: u32,
    /// The positions visited so far, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How full the hash table is, in thousandths.
    pub hash_full: u32,
    /// The positions found in endgame tablebases.
    pub tablebase_hits: u64,
}

impl Report {
    /// The first move of the line.
    pub fn best_move(&self) -> Option<Move> {
        self.line.first().copied()
    }

    pub(crate) fn to_info(&self, position: &AnyPosition) -> Info {
        Info {
            depth: Some(self.depth),
            selective_depth: Some(self.selective_depth),
            rank: Some(self.rank as u32),
            score: Some(self.score),
            wdl: Some(self.wdl),
            nodes: Some(self.nodes),
            nodes_per_second: Some(self.nodes_per_second()),
            hash_full: Some(self.hash_full),
            tablebase_hits: Some(self.tablebase_hits),
            time: Some(self.elapsed),
            pv: self.line.iter().map(|&mv| notation::coordinates(position, mv)).collect(),
            ..Info::default()
        }
    }

    /// What another engine's line says, if it has a score, with as much of its PV as is legal.
    pub(crate) fn of_info(position: &AnyPosition, info: &Info) -> Option<Self> {
        let mut position = position.clone();
        let play = |text: &String| {
            notation::parse_coordinates(&position, text).ok().inspect(|&mv| _ = position.make(mv))
        };
        Some(Self {
            rank: info.rank.unwrap_or(1).max(1) as usize,
            line: info.pv.iter().map_while(play).collect(),
            score: info.score?,
            wdl: info.wdl.unwrap_or_default(),
            depth: info.depth.unwrap_or(0),
            selective_depth: info.selective_depth.unwrap_or(0),
            nodes: info.nodes.unwrap_or(0),
            elapsed: info.time.unwrap_or_default(),
            hash_full: info.hash_full.unwrap_or(0),
            tablebase_hits: info.tablebase_hits.unwrap_or(0),
        })
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}
