//! Draws the board.

use console::Style;

use crate::rules::board::{Bitboard, Color, MoveKind, Piece, Square};
use crate::rules::game::{Game, GameEvent, Observer};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;

// Light and dark squares in the 256-colour palette. White and black pieces show on all of them.
const WOOD: [u8; 2] = [180, 137];
const LAST_MOVE: [u8; 2] = [143, 100];
const CHECK: u8 = 160;

/// The position, with the squares of the last move and a king in check marked.
pub(super) struct BoardView {
    pub position: AnyPosition,
    last_move: Bitboard,
    /// The side that sits at the bottom.
    pub viewer: Color,
}

impl Observer for BoardView {
    fn notify(&mut self, game: &Game, _: &GameEvent) {
        self.position = game.position().clone();
        self.last_move = game.moves().next_back().map_or(Bitboard::EMPTY, |mv| match mv.kind() {
            MoveKind::Null => Bitboard::EMPTY,
            MoveKind::Castle => Bitboard::of(mv.from()) | Bitboard::of(mv.castling_targets().0),
            _ => Bitboard::of(mv.from()) | Bitboard::of(mv.to()),
        });
    }
}

impl BoardView {
    pub fn new(position: AnyPosition, viewer: Color) -> Self {
        Self { position, last_move: Bitboard::EMPTY, viewer }
    }

    /// Eight ranks and the file letters, all of one width.
    pub fn rows(&self, colours: bool) -> Vec<String> {
        let at = |column, row| {
            Square::at(self.viewer.choose(column, 7 - column), self.viewer.choose(7 - row, row))
        };
        let draw = |square| if colours { self.painted(square) } else { self.plain(square) };
        let rank = |row| {
            let squares: String = (0..8).map(|column| draw(at(column, row))).collect();
            format!(" {} {squares}", at(0, row).rank_digit())
        };
        let files = (0..8).map(|column| format!(" {} ", at(column, 0).file_letter()));
        (0..8).map(rank).chain([format!("   {}", files.collect::<String>())]).collect()
    }

    /// A piece in the margin, where the colour of the background is unknown.
    pub fn symbol(&self, piece: Piece, colours: bool) -> char {
        let letter = self.position.letter(piece);
        let figurines = ['♙', '♘', '♗', '♖', '♕', '♔', '♟', '♞', '♝', '♜', '♛', '♚'];
        let is_usual = piece.kind().index() < 6 && colours;
        "PNBRQKpnbrqk".find(letter).filter(|_| is_usual).map_or(letter, |index| figurines[index])
    }

    fn is_checked(&self, square: Square) -> bool {
        let position = &self.position;
        position.in_check() && square == position.board().king(position.side_to_move())
    }

    fn plain(&self, square: Square) -> String {
        let piece = self.position.board().piece_at(square);
        let letter = piece.map_or('.', |piece| self.position.letter(piece));
        match square {
            _ if self.is_checked(square) => format!("!{letter}!"),
            _ if self.last_move.contains(square) => format!("[{letter}]"),
            _ => format!(" {letter} "),
        }
    }

    fn painted(&self, square: Square) -> String {
        let shade = usize::from(Bitboard::DARK.contains(square));
        let background = match square {
            _ if self.is_checked(square) => CHECK,
            _ if self.last_move.contains(square) => LAST_MOVE[shade],
            _ => WOOD[shade],
        };
        let style = Style::new().force_styling(true).on_color256(background);
        let Some(piece) = self.position.board().piece_at(square) else {
            return style.apply_to("   ").to_string();
        };
        // Solid figurines read best, so both sides use Black's, in their own colour.
        let symbol = self.symbol(piece.kind().of(Color::Black), true).to_ascii_uppercase();
        // Without this selector, some terminals draw the pawn as a wide black emoji.
        let as_text = if symbol == '♟' { "\u{fe0e}" } else { "" };
        let style = style.color256(piece.color().choose(231, 16));
        style.apply_to(format!(" {symbol}{as_text} ")).to_string()
    }
}
