//! The ways in which a position can end a game.

use std::ops::Not;

use crate::rules::board::Color;

/// What the end of a game is worth to one side.
///
/// ```
/// use tabiya::fairy::GameValue;
///
/// assert_eq!((!GameValue::Win, !GameValue::Draw), (GameValue::Loss, GameValue::Draw));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameValue {
    /// That side wins.
    Win,
    /// Nobody wins.
    Draw,
    /// The other side wins.
    Loss,
}

impl GameValue {
    /// Who has won, if this is the value for `color`.
    pub(crate) fn winner(self, color: Color) -> Option<Color> {
        match self {
            Self::Win => Some(color),
            Self::Draw => None,
            Self::Loss => Some(!color),
        }
    }
}

/// The value for the other side.
impl Not for GameValue {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

/// The rule that ends a game. The last four belong to variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndRule {
    Checkmate,
    Stalemate,
    CheckCount,
    Goal,
    Extinction,
    Explosion,
}

/// Why a position has no legal move, and what that is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameEnd {
    pub rule: EndRule,
    pub value: GameValue,
}
