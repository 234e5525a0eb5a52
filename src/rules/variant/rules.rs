//! A set of rules, by name.

use std::sync::Arc;

use super::any_position::AnyPosition;
use super::names;
use crate::rules::chess::{Chess, STANDARD_FEN};
use crate::rules::fairy::{Army, Fairy};
use crate::rules::position::{DroppedRights, FenError, Position, Sealed};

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

    /// Reads a FEN by these rules. A castling right that cannot be used is dropped, with a warning
    /// in the log.
    pub fn position(&self, fen: &str) -> Result<AnyPosition, FenError> {
        self.read(fen, false).inspect(|position| warn_of_dropped_rights(fen, position))
    }

    /// Like `position`, but from a shuffled start if only that keeps the FEN's castling rights.
    pub(crate) fn infer(&self, fen: &str) -> Result<AnyPosition, FenError> {
        let mut position = self.read(fen, false)?;
        if DroppedRights::of(fen, &position).is_some() {
            let keeps_more = |it: &AnyPosition| it.castling_rooks() != position.castling_rooks();
            position = self.read(fen, true).ok().filter(keeps_more).unwrap_or(position);
            warn_of_dropped_rights(fen, &position);
        }
        Ok(position)
    }

    /// Reads a FEN for a user who may have chosen the rules. Only one who has chosen chess has ruled
    /// out a shuffled start, since other variants have no second name for that.
    pub(crate) fn position_by(chosen: Option<&Self>, fen: &str) -> Result<AnyPosition, FenError> {
        match chosen {
            Some(chess @ Self::Chess) => chess.position(fen),
            _ => chosen.unwrap_or(&Self::Chess).infer(fen),
        }
    }

    /// Reads a FEN, with the castling of Chess960 if it is `shuffled`. The caller reports the
    /// [`DroppedRights`].
    pub(crate) fn read(&self, fen: &str, shuffled: bool) -> Result<AnyPosition, FenError> {
        Ok(match self {
            Self::Chess if !shuffled => Chess::from_fen(fen)?.into(),
            Self::Chess | Self::Chess960 => Chess::from_chess960_fen(fen)?.into(),
            Self::Fairy(army) if shuffled => {
                Fairy::from_chess960_fen(Arc::clone(army), fen)?.into()
            }
            Self::Fairy(army) => Fairy::from_fen(Arc::clone(army), fen)?.into(),
        })
    }

    /// A position as other engines must be told it. Where the variant's own start is shuffled, they
    /// castle rightly only with `UCI_Chess960` and its notation.
    pub(crate) fn for_other_engines(position: &AnyPosition) -> AnyPosition {
        let variant = Self::of(position);
        let is_shuffled =
            matches!(variant, Self::Fairy(_)) && variant.start().setup().needs_chess960();
        let shuffled = is_shuffled.then(|| variant.read(&position.fen(), true).ok()).flatten();
        shuffled.unwrap_or_else(|| position.clone())
    }

    /// The starting position. For Chess960 it is the standard one; see [`Chess::chess960`].
    pub fn start(&self) -> AnyPosition {
        self.start_as(false)
    }

    /// The same, with the castling of Chess960 if it is `shuffled`.
    pub(crate) fn start_as(&self, shuffled: bool) -> AnyPosition {
        let fen = match self {
            Self::Chess | Self::Chess960 => STANDARD_FEN,
            Self::Fairy(army) => army.start_fen(),
        };
        self.read(fen, shuffled).expect("a variant's start is checked when it is made")
    }

    /// Like `start`, but Chess960 draws one of its 960.
    pub(crate) fn random_start(&self, rng: &mut impl rand::RngExt) -> AnyPosition {
        let number = rng.random_range(0..960);
        let shuffled = Chess::chess960(number, number).filter(|_| matches!(self, Self::Chess960));
        shuffled.map_or_else(|| self.start(), AnyPosition::from)
    }
}

fn warn_of_dropped_rights(fen: &str, position: &AnyPosition) {
    if let Some(dropped) = DroppedRights::of(fen, position) {
        log::warn!("{dropped}");
    }
}
