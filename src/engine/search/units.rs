//! Scores and depths as types of their own. Margins and reductions are plain integers.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use crate::engine::tablebase::Wdl;
use crate::formats::score::Score;
use crate::rules::position::GameValue;

/// The longest line that the search follows.
pub(super) const MAX_PLY: usize = 160;

/// A score for the side to move. Past the evaluations come tablebase wins, and then mates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(pub i32);

impl Value {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(Self::MATE + 1);
    const MATE: i32 = 32_000;
    const TABLEBASE_WIN: i32 = 31_000;
    const DECISIVE: i32 = 30_000;

    /// Giving mate on this ply. Sooner is better.
    #[inline]
    pub fn mate_at(ply: usize) -> Self {
        Self(Self::MATE - ply as i32)
    }

    /// The end of the game on this ply. A variant's own way to win counts as a mate.
    #[inline]
    pub fn of_game(value: GameValue, ply: usize) -> Self {
        match value {
            GameValue::Win => Self::mate_at(ply),
            GameValue::Draw => Self::DRAW,
            GameValue::Loss => -Self::mate_at(ply),
        }
    }

    /// A tablebase's result on this ply. A win that the fifty-move rule spoils is worth a little.
    #[inline]
    pub fn of_result(wdl: Wdl, ply: usize) -> Self {
        match wdl {
            Wdl::Win => Self(Self::TABLEBASE_WIN - ply as i32),
            Wdl::Loss => Self(ply as i32 - Self::TABLEBASE_WIN),
            drawn => Self(2 * drawn as i32),
        }
    }

    /// Whether it is a proven win or loss, which no margin may be applied to.
    #[inline]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::DECISIVE
    }

    #[inline]
    pub fn is_win(self) -> bool {
        self.0 >= Self::DECISIVE
    }

    #[inline]
    pub fn is_loss(self) -> bool {
        self.0 <= -Self::DECISIVE
    }

    #[inline]
    pub fn is_mate_win(self) -> bool {
        self.is_win() && self.plies_to_mate().is_some()
    }

    /// The ply on which either side is mated.
    #[inline]
    pub fn plies_to_mate(self) -> Option<i32> {
        Some(Self::MATE - self.0.abs()).filter(|&plies| plies <= 2 * MAX_PLY as i32)
    }

    /// The moves to mate, negative for the side that is mated.
    #[inline]
    pub fn mate_in_moves(self) -> Option<i32> {
        // Zero means a loss, and in a variant the side to move may have won already.
        let least = i32::from(self.0 > 0);
        self.plies_to_mate().map(|plies| ((plies + 1) / 2).max(least) * self.0.signum())
    }

    /// A mate or a tablebase win as users see it.
    pub fn proven_score(self) -> Option<Score> {
        let by_tablebase =
            || Score::of_tablebase(self.is_win(), Self::TABLEBASE_WIN - self.0.abs());
        self.is_decisive().then(|| self.mate_in_moves().map_or_else(by_tablebase, Score::Mate))
    }

    /// The nearest score that claims no proof.
    #[inline]
    pub fn unproven(self) -> Self {
        Self(self.0.clamp(1 - Self::DECISIVE, Self::DECISIVE - 1))
    }

    /// A win counted from a root `plies` later. The TT counts from the position itself,
    /// because the same position turns up at many plies.
    #[inline]
    pub fn rebased(self, plies: i32) -> Self {
        if self.is_decisive() { self + plies * self.0.signum() } else { self }
    }

    #[inline]
    pub fn midway_to(self, other: Self) -> Self {
        Self((self.0 + other.0) / 2)
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// The margin between two scores.
impl Sub for Value {
    type Output = i32;

    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// The plies left to search. At zero or less only captures are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(pub i32);

impl Depth {
    pub const QUIESCENCE: Self = Self(0);
    pub const MAX: Self = Self(128);

    #[inline]
    pub fn squared(self) -> i32 {
        self.0 * self.0
    }
}

/// A margin for each ply.
impl Mul<Depth> for i32 {
    type Output = i32;

    #[inline]
    fn mul(self, depth: Depth) -> i32 {
        self * depth.0
    }
}

impl PartialEq<i32> for Depth {
    #[inline]
    fn eq(&self, plies: &i32) -> bool {
        self.0 == *plies
    }
}

impl PartialOrd<i32> for Depth {
    #[inline]
    fn partial_cmp(&self, plies: &i32) -> Option<Ordering> {
        self.0.partial_cmp(plies)
    }
}

macro_rules! offset_by_integer {
    ($($Unit:ty: $Operator:ident $method:ident),*) => {$(
        impl $Operator<i32> for $Unit {
            type Output = Self;

            #[inline]
            fn $method(self, amount: i32) -> Self {
                Self(self.0.$method(amount))
            }
        }
    )*};
}

offset_by_integer!(Value: Add add, Value: Sub sub, Depth: Add add, Depth: Sub sub);
