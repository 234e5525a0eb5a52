//! What a position is worth.

use std::fmt;

use crate::rules::board::Color;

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

    /// The same worth from White's side, if this is from the side of `mover`.
    pub fn for_white(self, mover: Color) -> Self {
        match self {
            _ if mover == Color::White => self,
            Self::Centipawns(value) => Self::Centipawns(value.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
        }
    }

    /// A tablebase's result, as people read it.
    #[cfg(feature = "cli")]
    pub(crate) fn tablebase_verdict(self) -> Option<&'static str> {
        let Self::Centipawns(value) = self else { return None };
        let proven = Self::LARGEST_ESTIMATE as u32 + 1..=Self::TABLEBASE_WIN as u32;
        let verdict = if value > 0 { "tablebase win" } else { "tablebase loss" };
        proven.contains(&value.unsigned_abs()).then_some(verdict)
    }

    /// The score for people: as it prints, but a tablebase's result in words.
    #[cfg(feature = "cli")]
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
