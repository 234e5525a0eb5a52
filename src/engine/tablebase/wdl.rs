//! What a table knows of a position.

use std::ops::Neg;

/// The result for the side to move, with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    /// Lost.
    Loss = -2,
    /// Lost, but for the fifty-move rule.
    BlessedLoss,
    /// Drawn.
    Draw,
    /// Won, but for the fifty-move rule.
    CursedWin,
    /// Won.
    Win,
}

impl Wdl {
    /// What the fifty-move rule makes of it.
    fn spoiled(self) -> Self {
        self.clamp(Self::BlessedLoss, Self::CursedWin)
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        [Self::Win, Self::CursedWin, Self::Draw, Self::BlessedLoss, Self::Loss]
            [(self as i32 + 2) as usize]
    }
}

/// The distance to the next capture, pawn move or mate with best play.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dtz {
    /// Negative when losing, and zero in a draw.
    pub plies: i32,
    /// If not, the table has rounded it, and the truth may be one ply more.
    pub is_exact: bool,
}

/// The result for the side to move, with the fifty-move count as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    Sure(Wdl),
    /// A win or loss that the fifty-move rule may spoil. Its distance is unknown, or so near the
    /// limit that rounding decides.
    InDoubt(Wdl),
}

impl Outlook {
    /// `wdl` is the result from a fresh count, and `clock` the count now.
    pub(super) fn of(wdl: Wdl, clock: u32, dtz: Option<Dtz>) -> Self {
        let count = dtz.map(|dtz| (clock.saturating_add(dtz.plies.unsigned_abs()), dtz.is_exact));
        match count {
            _ if clock == 0 || !matches!(wdl, Wdl::Win | Wdl::Loss) => Self::Sure(wdl),
            _ if clock >= 100 => Self::Sure(wdl.spoiled()),
            Some((..100, _) | (100, true)) => Self::Sure(wdl),
            Some((101.., _)) => Self::Sure(wdl.spoiled()),
            Some((100, false)) | None => Self::InDoubt(wdl),
        }
    }

    /// What can be claimed: a result in doubt counts as spoiled.
    pub fn proven(self) -> Wdl {
        match self {
            Self::Sure(wdl) => wdl,
            Self::InDoubt(wdl) => wdl.spoiled(),
        }
    }
}

/// `Ok(None)` if no table covers the position, and an error if its table is damaged.
pub(super) type Probe<T> = Result<Option<T>, String>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_distance_at_the_limit_proves_nothing() {
        use Outlook::{InDoubt, Sure};
        let loss =
            |clock, plies, is_exact| Outlook::of(Wdl::Loss, clock, Some(Dtz { plies, is_exact }));
        assert_eq!(loss(79, -20, false), Sure(Wdl::Loss));
        assert_eq!(loss(79, -21, true), Sure(Wdl::Loss));
        assert_eq!(loss(79, -21, false), InDoubt(Wdl::Loss));
        assert_eq!(loss(79, -22, false), Sure(Wdl::BlessedLoss));
        let unmeasured = [0, 1, 100].map(|clock| Outlook::of(Wdl::Win, clock, None));
        assert_eq!(unmeasured, [Sure(Wdl::Win), InDoubt(Wdl::Win), Sure(Wdl::CursedWin)]);
    }
}
