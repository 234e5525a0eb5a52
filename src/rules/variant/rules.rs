//! A set of rules, by name.

use std::sync::Arc;

use super::any_position::AnyPosition;
use super::names;
use crate::rules::chess::{Chess, STANDARD_FEN};
use crate::rules::fairy::{Army, Fairy};
use crate::rules::position::{FenError, Position};

/// The rules that a game is played by.
///
/// ```
/// use tabiya::{Position, Variant};
///
/// let position = Variant::Chess960.position("1rk5/8/8/8/8/8/8/2K2R2 w Kq - 0 1")?;
/// assert_eq!(Variant::of(&position).name(), "chess960");
/// assert_eq!(Variant::Chess.start().legal_moves().len(), 20);
/// # Ok::<(), tabiya::FenError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Variant {
    /// Standard chess.
    #[default]
    Chess,
    /// Chess960, and double Chess960.
    Chess960,
    /// Chess with other pieces or other rules.
    Fairy(Arc<Army>),
}

impl From<Army> for Variant {
    fn from(army: Army) -> Self {
        Self::Fairy(Arc::new(army))
    }
}

impl Variant {
    /// The variant that a position belongs to.
    pub fn of(position: &AnyPosition) -> Self {
        match position {
            AnyPosition::Chess(chess) if chess.is_chess960() => Self::Chess960,
            AnyPosition::Chess(_) => Self::Chess,
            AnyPosition::Fairy(fairy) => Self::Fairy(Arc::clone(fairy.army())),
        }
    }

    /// Chess960 if the FEN's castling rights make sense only there, and otherwise chess.
    pub(crate) fn guess(fen: &str) -> Self {
        let only_960 = Chess::from_chess960_fen(fen).is_ok_and(|chess| chess.needs_chess960());
        if only_960 { Self::Chess960 } else { Self::Chess }
    }

    /// The name that `--variant` takes.
    pub fn name(&self) -> &str {
        match self {
            Self::Chess => "chess",
            Self::Chess960 => "chess960",
            Self::Fairy(army) => army.name(),
        }
    }

    /// The name for a PGN's Variant tag, as Lichess spells it.
    pub(crate) fn pgn_name(&self) -> &str {
        names::in_pgn(self.name())
    }

    /// Reads a FEN by these rules.
    pub fn position(&self, fen: &str) -> Result<AnyPosition, FenError> {
        Ok(match self {
            Self::Chess => Chess::from_fen(fen)?.into(),
            Self::Chess960 => Chess::from_chess960_fen(fen)?.into(),
            Self::Fairy(army) => Fairy::from_fen(Arc::clone(army), fen)?.into(),
        })
    }

    /// The starting position. For Chess960 it is the standard one; see [`Chess::chess960`].
    pub fn start(&self) -> AnyPosition {
        let fen = match self {
            Self::Chess | Self::Chess960 => STANDARD_FEN,
            Self::Fairy(army) => army.start_fen(),
        };
        self.position(fen).expect("a variant's start is checked when it is made")
    }

    /// Like `start`, but Chess960 draws one of its 960.
    pub(crate) fn random_start(&self, rng: &mut impl rand::RngExt) -> AnyPosition {
        let number = rng.random_range(0..960);
        let shuffled = Chess::chess960(number, number).filter(|_| matches!(self, Self::Chess960));
        shuffled.map_or_else(|| self.start(), AnyPosition::from)
    }
}
