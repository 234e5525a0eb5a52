//! What a table knows of a position.

use std::ops::Neg;

/// The result for the side to move, with best play from a fresh fifty-move count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wdl {
    Loss = -2,
    /// Lost, but for the fifty-move rule.
    BlessedLoss,
    Draw,
    /// Won, but for the fifty-move rule.
    CursedWin,
    Win,
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        [Self::Win, Self::CursedWin, Self::Draw, Self::BlessedLoss, Self::Loss]
            [(self as i32 + 2) as usize]
    }
}

/// `Ok(None)` if no table covers the position, and an error if its table is damaged.
pub(super) type Probe<T> = Result<Option<T>, String>;
