//! Coordinate notation, as UCI uses it.

use std::fmt;

use super::drops;
use super::illegal::{MoveError, why_illegal};
use super::lookup::{find, landing_square};
use crate::rules::board::{Color, Kind, Move, Square};
use crate::rules::position::Position;
#[cfg(feature = "python")]
use crate::rules::{board::MoveKind, variant::AnyPosition};
use crate::support::text::excerpt;

/// A move as it is written, apart from any position. A piece is its letter, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coordinates {
    Null,
    Step { from: Square, to: Square, promotion: Option<char> },
    Drop { piece: char, to: Square },
}

impl Coordinates {
    #[inline]
    pub fn of(position: &impl Position, mv: Move) -> Self {
        let letter = |kind: Kind| position.letter(kind.of(Color::Black));
        match mv.dropped() {
            _ if mv == Move::NULL => Self::Null,
            Some(kind) => Self::Drop { piece: letter(kind), to: mv.to() },
            None => Self::Step {
                from: mv.from(),
                to: landing_square(position, mv),
                promotion: mv.promotion().map(letter),
            },
        }
    }

    pub fn parse(text: &str) -> Result<Self, MoveError> {
        let letter =
            |byte: u8| byte.is_ascii_alphabetic().then(|| byte.to_ascii_lowercase().into());
        let step = |[a, b, c, d]: [u8; 4], promotion| {
            let (from, to) = Square::from_ascii(a, b).zip(Square::from_ascii(c, d))?;
            Some(Self::Step { from, to, promotion })
        };
        let parsed = match *text.as_bytes() {
            [b'0', b'0', b'0', b'0'] => Some(Self::Null),
            [piece, b'@', file, rank] => letter(piece)
                .zip(Square::from_ascii(file, rank))
                .map(|(piece, to)| Self::Drop { piece, to }),
            [a, b, c, d] => step([a, b, c, d], None),
            [a, b, c, d, piece] => letter(piece).and_then(|it| step([a, b, c, d], Some(it))),
            _ => None,
        };
        parsed.ok_or_else(|| MoveError::Syntax(excerpt(text)))
    }

    /// The legal move that they name, which is never the null move.
    pub fn resolve(self, position: &impl Position) -> Result<Move, MoveError> {
        let unknown = || MoveError::Syntax(self.to_string());
        let kind_of = |letter| position.kind_of(letter).ok_or_else(unknown);
        let found = match self {
            Self::Null => return Err(unknown()),
            Self::Drop { piece, to } => drops::find(position, kind_of(piece)?, to),
            Self::Step { from, to, promotion } => {
                let promotion = promotion.map(kind_of).transpose()?;
                find(position, from, to, promotion)
                    .ok_or_else(|| why_illegal(position, from, to, promotion).unwrap_or_default())
            }
        };
        found.map_err(|why| MoveError::Illegal(self.to_string(), why))
    }

    /// The same, or the null move when not in check. Most moves of chess need no generator.
    #[cfg(feature = "python")]
    #[inline]
    pub fn playable_in(self, position: &AnyPosition) -> Result<Move, MoveError> {
        match (self, position) {
            (Self::Step { from, to, promotion: None }, AnyPosition::Chess(chess))
                if let mv = Move::new(from, to, MoveKind::Normal)
                    && chess.allows_normal(mv) =>
            {
                Ok(mv)
            }
            (Self::Null, _) if position.in_check() => {
                Err(MoveError::Illegal(self.to_string(), "the king is in check".into()))
            }
            (Self::Null, _) => Ok(Move::NULL),
            _ => self.resolve(position),
        }
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("0000"),
            Self::Step { from, to, promotion: None } => write!(f, "{from}{to}"),
            Self::Step { from, to, promotion: Some(piece) } => write!(f, "{from}{to}{piece}"),
            Self::Drop { piece, to } => write!(f, "{}@{to}", piece.to_ascii_uppercase()),
        }
    }
}

/// A move as `e2e4` or `e7e8q`. Castling is `e1g1`, or `e1h1` in Chess960; a drop is `N@f3`, and a
/// null move `0000`.
pub fn coordinates(position: &impl Position, mv: Move) -> String {
    Coordinates::of(position, mv).to_string()
}

/// The legal move with these coordinates. A promotion needs its letter. King-takes-rook means
/// castling in every variant.
pub fn parse_coordinates(position: &impl Position, text: &str) -> Result<Move, MoveError> {
    Coordinates::parse(text)?.resolve(position)
}

/// Why a move that may belong to another position is illegal in this one.
pub(crate) fn why_move_is_illegal(position: &impl Position, mv: Move) -> Option<String> {
    match mv.dropped() {
        Some(kind) => drops::find(position, kind, mv.to()).err(),
        None => why_illegal(position, mv.from(), mv.to(), mv.promotion()),
    }
}
