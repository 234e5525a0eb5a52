//! A board as a picture, with the figures and colours of the page.

use maud::{Markup, PreEscaped, html};

use crate::rules::board::{Bitboard, Color, Move, Piece, Square};
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::tools::guide::{Guide, NewPiece};

const FIGURES: &str = include_str!("../../../assets/web/pieces.svg");
const SQUARE: u32 = 100;
const BOARD: u32 = 8 * SQUARE;
const CAPTION: u32 = 44;

/// `size` is the width in pixels. The last move is marked, and pockets and checks are given below.
pub(super) fn draw(game: &Game, bottom: Color, size: u64) -> String {
    let position = game.position();
    let new_pieces = Guide::of(&Variant::of(position)).pieces;
    let last = game.moves().next_back().filter(|&mv| mv != Move::NULL);
    let marked: Bitboard = last.into_iter().flat_map(|mv| [mv.from(), mv.to()]).collect();
    let caption = |color| Some(format!("{color}: {}", position.holdings(color)?));
    let captions: Vec<_> = Color::ALL.into_iter().filter_map(caption).collect();
    let height = BOARD + CAPTION * captions.len() as u32;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(size) viewBox={"0 0 " (BOARD) " " (height)}
            font-family="sans-serif" role="img" aria-label=(position.fen()) {
            (PreEscaped(FIGURES))
            rect width=(BOARD) height=(height) fill="#eee7d3" {}
            @for square in Bitboard::FULL {
                @let (x, y) = corner(square, bottom);
                g transform={"translate(" (x) " " (y) ")"} {
                    (ground(square, marked.contains(square), (x, y)))
                    @if let Some(piece) = position.board().piece_at(square) {
                        (figure(position, piece, &new_pieces))
                    }
                }
            }
            @for (row, caption) in (1..).zip(&captions) {
                text x="8" y=(BOARD + CAPTION * row - 12) font-size="28" { (caption) }
            }
        }
    };
    picture.into_string()
}

fn corner(square: Square, bottom: Color) -> (u32, u32) {
    let (file, rank) = (u32::from(square.file()), u32::from(square.rank()));
    let (column, row) = bottom.choose((file, 7 - rank), (7 - file, rank));
    (SQUARE * column, SQUARE * row)
}

fn ground(square: Square, is_marked: bool, (x, y): (u32, u32)) -> Markup {
    html! {
        @if (square.file() + square.rank()).is_multiple_of(2) {
            rect width=(SQUARE) height=(SQUARE) fill="#749a87" {}
        }
        @if is_marked { rect width=(SQUARE) height=(SQUARE) fill="#f0c84b" opacity=".5" {} }
        @if x == 0 { text x="3" y="19" font-size="19" { (square.rank_digit()) } }
        @if y == BOARD - SQUARE { text x="87" y="95" font-size="19" { (square.file_letter()) } }
    }
}

/// A variant's own piece also bears its letter.
fn figure(position: &AnyPosition, piece: Piece, new_pieces: &[NewPiece]) -> Markup {
    let letter = position.letter(piece.kind().of(Color::Black));
    let own = new_pieces.iter().find(|it| it.letter == letter);
    let name = own.map_or(letter.to_string(), |it| it.figure.0.into());
    let [fill, stroke, detail] =
        piece.color().choose(["#fffcf3", "#272b2e", "#272b2e"], ["#363c42", "#131618", "#e6e2d6"]);
    html! {
        use href={"#" (name)} width=(SQUARE) height=(SQUARE) fill=(fill) stroke=(stroke)
            color=(detail) stroke-width="3" stroke-linecap="round" stroke-linejoin="round" {}
        @if own.is_some() { text x="80" y="22" font-size="22" { (letter.to_ascii_uppercase()) } }
    }
}
