//! What a search has found.

use std::fmt;
use std::time::Duration;

use crate::rules::board::Move;

/// A position's worth to the side to move. It prints as `+0.31`, `+M3` or `-M2`.
///
/// ```
/// use tabiya::Score;
///
/// assert_eq!(Score::Centipawns(31).to_string(), "+0.31");
/// assert_eq!(Score::Mate(-2).to_string(), "-M2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, where 100 is about an even chance of winning. A tablebase win is 20,000, less
    /// the plies until the tables are reached.
    Centipawns(i32),
    /// Mate in this many moves. It is negative when being mated, and 0 when mated already.
    Mate(i32),
}

impl Score {
    /// The same number as Stockfish's, which clients know.
    const TABLEBASE_WIN: i32 = 20_000;
    const LARGEST_ESTIMATE: i32 = 19_000;

    pub(crate) fn estimate(centipawns: i32) -> Self {
        Self::Centipawns(centipawns.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    pub(crate) fn of_tablebase(is_win: bool, plies: i32) -> Self {
        let size =
            (Self::TABLEBASE_WIN - plies).clamp(Self::LARGEST_ESTIMATE + 1, Self::TABLEBASE_WIN);
        Self::Centipawns(if is_win { size } else { -size })
    }

    /// A tablebase's result, as people read it.
    pub(crate) fn tablebase_verdict(self) -> Option<&'static str> {
        let Self::Centipawns(value) = self else { return None };
        let proven = Self::LARGEST_ESTIMATE as u32 + 1..=Self::TABLEBASE_WIN as u32;
        let verdict = if value > 0 { "tablebase win" } else { "tablebase loss" };
        proven.contains(&value.unsigned_abs()).then_some(verdict)
    }

    /// The score for people: as it prints, but a tablebase's result in words.
    pub(crate) fn in_words(self) -> String {
        self.tablebase_verdict().map_or_else(|| self.to_string(), String::from)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(0) => "0.00".into(),
            Self::Centipawns(value) => format!("{:+.2}", f64::from(value) / 100.0),
            Self::Mate(moves @ 1..) => format!("+M{moves}"),
            Self::Mate(moves) => format!("-M{}", moves.unsigned_abs()),
        })
    }
}

/// Which way the true score lies from a search that left its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower,
    Upper,
}

/// One line of play, as a search sees it after an iteration.
///
/// ```
/// use tabiya::{Cancel, Game, Limits, MinimaxPlayer};
///
/// let mut engine = MinimaxPlayer::new(Limits::default());
/// let report = engine.analyse(&Game::new(), &Limits::depth(4), &Cancel::new(), |_| {});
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
    /// The chances of a win, a draw and a loss, in thousandths.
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

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}
