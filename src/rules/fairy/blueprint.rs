//! The description of a variant, before it is checked.

use super::movement::Movement;
use crate::rules::board::{Color, Kind};
use crate::rules::chess::STANDARD_FEN;
use crate::rules::position::FenError;

/// The pieces of chess in the order of their kinds: name, letter, Betza notation and role.
const ORTHODOX: [(&str, char, &str, Role); 6] = [
    ("pawn", 'p', "fmWfceFifmnD", Role::Pawn),
    ("knight", 'n', "N", Role::Plain),
    ("bishop", 'b', "B", Role::Plain),
    ("rook", 'r', "R", Role::CastlingRook),
    ("queen", 'q', "Q", Role::Plain),
    ("king", 'k', "K", Role::King),
];

/// Why a [`Blueprint`] does not describe a game that can be played.
///
/// ```
/// use tabiya::fairy::{ArmyError, Blueprint};
///
/// assert_eq!(Blueprint::chess("mine").promotions("qx").unwrap_err(), ArmyError::NoSuchPiece('x'));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[doc(alias = "VariantError")]
pub enum ArmyError {
    /// The name could not be passed in a command or a UCI option.
    #[error("a variant's name is 1 to 60 letters, digits, '-', '_', '+' or '.'")]
    Name,
    /// This is not a letter that FEN can hold.
    #[error("'{}' is not a letter from a to z", .0.escape_debug())]
    Letter(char),
    /// No piece has this letter.
    #[error("no piece has the letter '{}'", .0.escape_debug())]
    NoSuchPiece(char),
    /// A pawn cannot become the piece with this letter.
    #[error("promotion to '{0}', a king or a pawn, is not supported")]
    Promotion(char),
    /// There is no king.
    #[error("a game without a king is not supported")]
    NoKing,
    /// The piece with this letter is one too many.
    #[error("'{0}' is one piece too many: the limit is 12 kinds besides the pawn and the king")]
    TooManyKinds(char),
    /// The pawn, which has this letter, moves in a way that a pawn may not.
    #[error(
        "the pawn '{0}' may only leap, ride or hop forward, and its first move (prefix 'i') \
         may only be a double step over an empty square, such as ifmnD or ifmnA"
    )]
    PawnMovement(char),
    /// The piece with this letter has a first move or an en passant capture, but is not the pawn.
    #[error("the prefixes 'i' and 'e' are supported only for the pawn, and '{0}' is not the pawn")]
    NotAPawn(char),
    /// The starting position cannot be read.
    #[error("the starting position is refused: {0}")]
    Start(FenError),
    /// The starting position has a castling right that no piece could use.
    #[error(
        "the starting position has the castling right '{0}', but no king and castling rook for it"
    )]
    IdleCastlingRight(char),
}

/// What the rules make of a piece, besides how it moves. Only `Plain` can be shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Pawn,
    /// It castles with the king.
    CastlingRook,
    King,
}

/// One kind of piece.
#[derive(Clone, Debug)]
pub(crate) struct PieceType {
    /// Its key in a variant file, by which a variant that inherits it can change it.
    pub key: String,
    /// In lower case.
    pub letter: char,
    pub movement: Movement,
    pub role: Role,
    /// For each side, whether a pawn may become this piece.
    pub promoted_to: [bool; 2],
    /// Its worth in the middlegame and in the endgame, where that is not to be derived.
    pub values: [Option<i32>; 2],
}

impl PieceType {
    pub fn new(key: &str, letter: char, movement: Movement, role: Role) -> Self {
        Self { key: key.into(), letter, movement, role, promoted_to: [false; 2], values: [None; 2] }
    }

    /// The piece of chess that has this key.
    pub fn orthodox(key: &str) -> Option<Self> {
        let &(key, letter, betza, role) = ORTHODOX.iter().find(|piece| piece.0 == key)?;
        Some(Self::new(key, letter, Movement::betza(betza).ok()?, role))
    }

    /// The pieces of chess, in the order of their kinds.
    pub(super) fn all_orthodox() -> impl Iterator<Item = Self> {
        ORTHODOX.iter().filter_map(|piece| Self::orthodox(piece.0))
    }

    pub(super) fn check(&self) -> Result<(), ArmyError> {
        let Movement { legs, customs } = &self.movement;
        if self.role == Role::Pawn {
            if !customs.is_empty() || !legs.iter().all(|leg| leg.suits_a_pawn()) {
                return Err(ArmyError::PawnMovement(self.letter));
            }
        } else if legs.iter().any(|leg| leg.initial || leg.en_passant) {
            return Err(ArmyError::NotAPawn(self.letter));
        }
        if matches!(self.role, Role::Pawn | Role::King) && self.promoted_to.contains(&true) {
            return Err(ArmyError::Promotion(self.letter));
        }
        Ok(())
    }

    /// The kind that the rules reserve for this piece's role.
    pub(super) fn reserved_kind(&self) -> Option<Kind> {
        match self.role {
            Role::Plain => None,
            Role::Pawn => Some(Kind::PAWN),
            Role::CastlingRook => Some(Kind::ROOK),
            Role::King => Some(Kind::KING),
        }
    }
}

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
    pub(crate) castling: bool,
    pub(crate) double_step: bool,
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
            castling: true,
            double_step: true,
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
    pub fn castling(self, castling: bool) -> Self {
        Self { castling, ..self }
    }

    pub(crate) fn forbid_promotions(&mut self, color: Color) {
        self.pieces.iter_mut().for_each(|piece| piece.promoted_to[color.index()] = false);
    }

    pub(crate) fn piece_mut(&mut self, letter: char) -> Result<&mut PieceType, ArmyError> {
        let found = self.pieces.iter_mut().find(|piece| piece.letter.eq_ignore_ascii_case(&letter));
        found.ok_or(ArmyError::NoSuchPiece(letter))
    }
}
