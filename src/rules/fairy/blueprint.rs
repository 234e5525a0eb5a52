//! The description of a variant, before it is checked.

use super::error::ArmyError;
use super::movement::Movement;
use super::piece_type::{PieceType, Role};
use super::rule_set::RuleSet;
use crate::rules::board::Color;
use crate::rules::chess::STANDARD_FEN;

/// A variant in the making: chess, and what differs from it. [`Army::new`](super::Army::new)
/// finishes it. Letters may be of either case.
///
/// ```
/// use tabiya::fairy::{Army, Blueprint, Movement};
/// use tabiya::{Position, Variant};
///
/// let blueprint = Blueprint::chess("nightriders")
///     .piece('n', Movement::ride(1, 2))?
///     .value('n', 550, 500)?
///     .remove('q')?
///     .castling(false)
///     .start_fen("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w - - 0 1");
/// assert_eq!(Variant::from(Army::new(blueprint)?).start().legal_moves().len(), 25);
/// # Ok::<(), tabiya::fairy::ArmyError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("builder", "variant builder"))]
pub struct Blueprint {
    pub(crate) name: String,
    pub(crate) pieces: Vec<PieceType>,
    pub(crate) start_fen: String,
    pub(crate) rules: RuleSet,
}

impl Blueprint {
    /// The greatest value that a piece can be given.
    pub(crate) const VALUE_LIMIT: i32 = 4000;

    /// Ordinary chess under a new name.
    pub fn chess(name: &str) -> Self {
        let promotable = |piece: PieceType| PieceType {
            promoted_to: [matches!(piece.role, Role::Plain | Role::CastlingRook); 2],
            ..piece
        };
        Self {
            name: name.into(),
            pieces: PieceType::all_orthodox().map(promotable).collect(),
            start_fen: STANDARD_FEN.into(),
            rules: RuleSet::chess(),
        }
    }

    /// Adds a piece. If the letter is in use, that piece moves in the new way and keeps its part
    /// in the rules: `k` stays royal, `r` castles, and `p` promotes.
    pub fn piece(mut self, letter: char, movement: Movement) -> Result<Self, ArmyError> {
        if !letter.is_ascii_alphabetic() {
            return Err(ArmyError::Letter(letter));
        }
        match self.piece_mut(letter) {
            Ok(piece) => piece.movement = movement,
            Err(_) => {
                self.pieces.push(PieceType::new(
                    "",
                    letter.to_ascii_lowercase(),
                    movement,
                    Role::Plain,
                ));
            }
        }
        Ok(self)
    }

    /// Takes a piece out of the game.
    pub fn remove(mut self, letter: char) -> Result<Self, ArmyError> {
        let letter = self.piece_mut(letter)?.letter;
        self.pieces.retain(|piece| piece.letter != letter);
        Ok(self)
    }

    /// The letters of all the pieces that pawns promote to.
    pub fn promotions(self, letters: &str) -> Result<Self, ArmyError> {
        self.promotions_of(Color::White, letters)?.promotions_of(Color::Black, letters)
    }

    /// Like [`promotions`](Self::promotions), for one side.
    pub fn promotions_of(mut self, color: Color, letters: &str) -> Result<Self, ArmyError> {
        self.forbid_promotions(color);
        for letter in letters.chars() {
            self.piece_mut(letter)?.promoted_to[color.index()] = true;
        }
        Ok(self)
    }

    /// Replaces a piece's derived values, on a scale where a pawn is about 100 and a queen 950.
    /// Values above 4,000 count as 4,000.
    pub fn value(mut self, letter: char, middlegame: u16, endgame: u16) -> Result<Self, ArmyError> {
        self.piece_mut(letter)?.values =
            [middlegame, endgame].map(|value| Some(i32::from(value).min(Self::VALUE_LIMIT)));
        Ok(self)
    }

    /// The starting position.
    #[must_use]
    pub fn start_fen(self, fen: &str) -> Self {
        Self { start_fen: fen.into(), ..self }
    }

    /// Whether the king may castle.
    #[must_use]
    pub fn castling(mut self, castling: bool) -> Self {
        self.rules.castling = castling;
        self
    }

    pub(crate) fn forbid_promotions(&mut self, color: Color) {
        self.pieces.iter_mut().for_each(|piece| piece.promoted_to[color.index()] = false);
    }

    pub(crate) fn piece_mut(&mut self, letter: char) -> Result<&mut PieceType, ArmyError> {
        let found = self.pieces.iter_mut().find(|piece| piece.letter.eq_ignore_ascii_case(&letter));
        found.ok_or(ArmyError::NoSuchPiece(letter))
    }
}
