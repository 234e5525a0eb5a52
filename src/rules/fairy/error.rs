//! Why a variant cannot be played.

use crate::rules::position::FenError;

/// Why a [`Blueprint`](super::Blueprint) does not describe a game that can be played.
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
    /// There is no king, and no other way to win.
    #[error("a game without a king needs another ending: extinction, a goal, or a won stalemate")]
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
    /// The pieces whose extinction ends the game are to be pseudo-royal, but are not like a king.
    #[error(
        "the only pseudo-royal piece that is supported stands in for the king: its extinction \
         alone loses, and no pawn promotes to it"
    )]
    PseudoRoyal,
}
