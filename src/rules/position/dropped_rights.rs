//! The castling rights that a FEN gives and its position cannot have.

use std::fmt;

use super::setup::castling_king;
use super::traits::Position;
use crate::rules::board::{Color, Square};
use crate::support::text::one_line;

/// It prints as a note for the user.
pub(crate) struct DroppedRights {
    symbols: String,
    /// The FEN up to its castling field.
    place: String,
}

impl DroppedRights {
    /// What reading `fen` as `position` has dropped, if anything.
    pub fn of(fen: &str, position: &impl Position) -> Option<Self> {
        let fields = || fen.split_whitespace();
        let rights = fields().nth(2)?.chars().filter(char::is_ascii_alphabetic);
        let symbols: String =
            rights.filter(|&symbol| !has_right(position, symbol)).take(16).collect();
        let place = || one_line(&fields().take(3).collect::<Vec<_>>().join(" "));
        (!symbols.is_empty()).then(|| Self { symbols, place: place() })
    }
}

fn has_right(position: &impl Position, symbol: char) -> bool {
    let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
    let board = position.board();
    let is_named = |rook: Square| match symbol.to_ascii_lowercase() {
        'k' => rook > castling_king(board, color),
        'q' => rook < castling_king(board, color),
        file => rook.file_letter() == file,
    };
    (position.castling_rooks() & board.of_color(color)).into_iter().any(is_named)
}

impl fmt::Display for DroppedRights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { symbols, place } = self;
        write!(f, "castling '{symbols}' is dropped, as these rules cannot castle so in {place}")
    }
}
