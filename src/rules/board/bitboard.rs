//! Sets of squares.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::piece::Color;
use super::square::Square;

/// A set of squares, one bit each.
///
/// ```
/// use tabiya::{Bitboard, Square};
///
/// let [a1, e4]: [Square; 2] = ["a1".parse()?, "e4".parse()?];
/// let set: Bitboard = [e4, a1].into_iter().collect();
/// assert!(set.contains(e4));
/// assert_eq!((set.count(), set.first()), (2, Some(a1)));
/// assert!((set & !set).is_empty());
/// # Ok::<(), tabiya::ParseSquareError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(u64::MAX);

    pub(crate) const DARK: Self = Self(0xaa55_aa55_aa55_aa55);
    pub(crate) const END_RANKS: Self = Self(Self::rank(0).0 | Self::rank(7).0);

    /// The set that holds `square` alone.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    #[inline(always)]
    pub(crate) const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub(crate) const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    /// A rank counted from `color`'s own side of the board.
    #[inline(always)]
    pub(crate) const fn relative_rank(color: Color, rank: u8) -> Self {
        color.choose(Self::rank(rank), Self::rank(7 - rank))
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & Self::of(square).0 != 0
    }

    /// Whether the set holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many squares the set holds.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The square with the lowest index.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(self.lowest()) }
    }

    /// The square with the highest index.
    #[inline(always)]
    pub(crate) const fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::from_index(self.0.ilog2() as u8)) }
    }

    /// Like `first`, for a set that is known to hold a square.
    #[inline(always)]
    pub(crate) const fn lowest(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as u8)
    }

    /// Every square moved `step` indices on. The caller removes those that would cross an edge.
    #[inline(always)]
    pub(crate) const fn step(self, step: i8) -> Self {
        Self(self.0.rotate_left(step as u32 & 63))
    }

    /// Every square moved one rank away from `color`'s side.
    #[inline(always)]
    pub(crate) const fn forward(self, color: Color) -> Self {
        Self(color.choose(self.0 << 8, self.0 >> 8))
    }

    #[inline(always)]
    pub(crate) const fn east(self) -> Self {
        Self((self.0 << 1) & !Self::file(0).0)
    }

    #[inline(always)]
    pub(crate) const fn west(self) -> Self {
        Self((self.0 >> 1) & !Self::file(7).0)
    }
}

macro_rules! set_operator {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident) => {
        impl $Operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The squares of a [`Bitboard`], from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count() as usize;
        (count, Some(count))
    }
}

impl DoubleEndedIterator for Squares {
    #[inline]
    fn next_back(&mut self) -> Option<Square> {
        self.0.last().inspect(|&square| self.0 ^= Bitboard::of(square))
    }
}

impl ExactSizeIterator for Squares {}

impl FusedIterator for Squares {}

impl From<Square> for Bitboard {
    #[inline]
    fn from(square: Square) -> Self {
        Self::of(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
