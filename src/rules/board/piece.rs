//! Colours, kinds of piece, and pieces.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::Not;

/// A side.
///
/// ```
/// use tabiya::Color;
///
/// assert_eq!(!Color::White, Color::Black);
/// assert_eq!(Color::White.to_string(), "White");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first, from the first rank.
    White,
    /// Moves second, from the eighth rank.
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// 0 for White, 1 for Black.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The first value for White, the second for Black.
    #[inline(always)]
    pub(crate) const fn choose<T: Copy>(self, white: T, black: T) -> T {
        match self {
            Self::White => white,
            Self::Black => black,
        }
    }

    /// What one rank forward adds to a square's index.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i8 {
        self.choose(8, -8)
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.choose(Self::Black, Self::White)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.choose("White", "Black"))
    }
}

/// A kind of piece: one of the six of chess, or one that a variant adds.
///
/// ```
/// use tabiya::{Chess, Kind, Position};
///
/// assert_eq!(Chess::default().board().of_kind(Kind::PAWN).count(), 16);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    /// The piece that promotes and resets the fifty-move count.
    pub const PAWN: Self = Self(0);
    /// The knight.
    pub const KNIGHT: Self = Self(1);
    /// The bishop.
    pub const BISHOP: Self = Self(2);
    /// The piece that castles with the king.
    pub const ROOK: Self = Self(3);
    /// The queen.
    pub const QUEEN: Self = Self(4);
    /// The piece that must not be left in check.
    pub const KING: Self = Self(5);

    /// The kinds of ordinary chess, in index order.
    pub(crate) const STANDARD: [Self; 6] =
        [Self::PAWN, Self::KNIGHT, Self::BISHOP, Self::ROOK, Self::QUEEN, Self::KING];

    /// How many kinds a variant may have: a move has four bits to name a promotion.
    pub(crate) const LIMIT: usize = 14;

    /// The length of a table that any `index` fits without a bounds check.
    pub(crate) const SLOTS: usize = 16;

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % Self::SLOTS) as u8)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// The piece of this kind that belongs to `color`.
    #[inline(always)]
    pub const fn of(self, color: Color) -> Piece {
        const PRESENT: u8 = 0x20;
        Piece(NonZeroU8::new(PRESENT | (self.0 << 1) | color as u8).expect("one bit is always set"))
    }
}

/// A kind and a colour.
///
/// ```
/// use tabiya::{Color, Kind};
///
/// let piece = Kind::ROOK.of(Color::Black);
/// assert_eq!((piece.kind(), piece.color()), (Kind::ROOK, Color::Black));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    /// The length of a table that any `index` fits without a bounds check.
    pub(crate) const SLOTS: usize = 2 * Kind::SLOTS;

    /// What kind of piece it is.
    #[inline(always)]
    pub const fn kind(self) -> Kind {
        Kind::from_index(self.index() >> 1)
    }

    /// Whose piece it is.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.0.get() & 1 == 0 { Color::White } else { Color::Black }
    }

    /// Twice the kind's index, plus the colour's.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize % Self::SLOTS
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.color(), self.kind())
    }
}
