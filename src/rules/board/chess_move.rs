//! The 16-bit move command.

use std::fmt;
use std::num::NonZeroU16;

use super::piece::Kind;
use super::square::Square;

/// A move. Positions hand these out, and [`notation`](crate::rules::notation) turns them into text.
///
/// ```
/// use tabiya::{Chess, MoveKind, notation};
///
/// let mv = notation::parse_san(&Chess::default(), "Nf3")?;
/// assert_eq!((mv.from().to_string(), mv.to().to_string()), ("g1".into(), "f3".into()));
/// assert_eq!((mv.kind(), mv.promotion()), (MoveKind::Normal, None));
/// # Ok::<(), notation::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// What a [`Move`] does besides taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveKind {
    /// Nothing, except to capture what stands there.
    Normal,
    /// Castling. The move goes from the king's square to the rook's.
    Castle,
    /// A capture en passant.
    EnPassant,
    /// The pawn becomes this kind of piece.
    Promotion(Kind),
    /// The turn passes and no piece moves.
    Null,
    /// A piece of this kind comes from the hand. Both of the move's squares are where it lands.
    Drop(Kind),
}

// The top four bits. A promotion adds its kind's index, which is never 0, to `PROMOTION`.
// A drop adds its kind's index to `DROP`, and is told from the others by its two equal squares.
const NORMAL: u16 = 0;
const EN_PASSANT: u16 = 1;
const CASTLE: u16 = 2;
const PROMOTION: u16 = 2;
const DROP: u16 = 2;

impl Move {
    /// Passing the turn. It is never legal, but searches and annotated games use it.
    pub const NULL: Self = Self(NonZeroU16::new(EN_PASSANT << 12).expect("a flag is set"));

    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let flag = match kind {
            MoveKind::Normal => NORMAL,
            MoveKind::EnPassant => EN_PASSANT,
            MoveKind::Castle => CASTLE,
            MoveKind::Promotion(kind) => PROMOTION + kind.index() as u16,
            MoveKind::Drop(kind) => DROP + kind.index() as u16,
            MoveKind::Null => return Self::NULL,
        };
        match Self::from_bits(from.index() as u16 | (to.index() as u16) << 6 | flag << 12) {
            Some(mv) => mv,
            None => Self::NULL,
        }
    }

    /// The move that `bits` gave. Zero is no move.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u16) -> Option<Self> {
        match NonZeroU16::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The `bits` of the same move to another square.
    #[inline(always)]
    pub(crate) const fn bits_with_target(self, to: Square) -> u16 {
        self.bits() & !(63 << 6) | (to.index() as u16) << 6
    }

    /// Where the moving piece stands; for a drop, where it lands.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.bits() as u8)
    }

    /// Where the piece lands; for castling, where the rook stands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index((self.bits() >> 6) as u8)
    }

    /// What else the move does.
    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        match self.bits() >> 12 {
            NORMAL => MoveKind::Normal,
            EN_PASSANT if self.bits() == Self::NULL.bits() => MoveKind::Null,
            EN_PASSANT => MoveKind::EnPassant,
            flag if self.from().index() == self.to().index() => {
                MoveKind::Drop(Kind::from_index((flag - DROP) as usize))
            }
            CASTLE => MoveKind::Castle,
            flag => MoveKind::Promotion(Kind::from_index((flag - PROMOTION) as usize)),
        }
    }

    #[inline(always)]
    pub(crate) const fn is_normal(self) -> bool {
        self.bits() >> 12 == NORMAL
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Kind> {
        match self.kind() {
            MoveKind::Promotion(kind) => Some(kind),
            _ => None,
        }
    }

    /// What comes from the hand, if this is a drop.
    #[inline(always)]
    pub const fn dropped(self) -> Option<Kind> {
        match self.kind() {
            MoveKind::Drop(kind) => Some(kind),
            _ => None,
        }
    }

    /// For castling, whether it is with the rook on the h-file's side of the king.
    #[inline(always)]
    pub(crate) const fn is_kingside(self) -> bool {
        self.to().index() > self.from().index()
    }

    /// For castling, where the king and the rook land.
    #[inline(always)]
    pub(crate) const fn castling_targets(self) -> (Square, Square) {
        let (king, rook) = if self.is_kingside() { (6, 5) } else { (2, 3) };
        (Square::at(king, self.from().rank()), Square::at(rook, self.from().rank()))
    }
}

/// Coordinates, as UCI has them in standard chess: `e2e4`, `e7e8q`, `e1g1`. Castling from other
/// squares is the king taking its rook, and a variant's own piece is `?`. With the position,
/// [`notation::coordinates`](crate::notation::coordinates) is exact for every variant.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = (self.from(), self.to());
        let letter = |kind: Kind| "pnbrqk".chars().nth(kind.index()).unwrap_or('?');
        f.pad(&match self.kind() {
            MoveKind::Null => "0000".into(),
            MoveKind::Castle if from.file() == 4 && matches!(to.file(), 0 | 7) => {
                format!("{from}{}", self.castling_targets().0)
            }
            MoveKind::Promotion(kind) => format!("{from}{to}{}", letter(kind)),
            MoveKind::Drop(kind) => format!("{}@{to}", letter(kind).to_ascii_uppercase()),
            MoveKind::Normal | MoveKind::EnPassant | MoveKind::Castle => format!("{from}{to}"),
        })
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            MoveKind::Normal => write!(f, "{}{}", self.from(), self.to()),
            MoveKind::Null => f.write_str("Null"),
            kind => write!(f, "{}{} {kind:?}", self.from(), self.to()),
        }
    }
}
