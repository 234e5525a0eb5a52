//! Standard algebraic notation: minimal and exact on output, tolerant on input.

use super::error::MoveError;
use crate::board::{Bitboard, Color, Kind, Move, MoveKind};
use crate::position::Position;
use crate::text::excerpt;

/// A legal move in SAN, with `+` or `#`. A null move is `--`.
pub fn san(position: &impl Position, mv: Move) -> String {
    let mut text = match mv.kind() {
        MoveKind::Null => return "--".into(),
        MoveKind::Castle => if mv.is_kingside() { "O-O" } else { "O-O-O" }.into(),
        _ => piece_move(position, mv),
    };
    let mut after = position.clone();
    after.make(mv);
    if after.in_check() {
        text.push(if after.legal_moves().is_empty() { '#' } else { '+' });
    }
    text
}

fn piece_move(position: &impl Position, mv: Move) -> String {
    let (board, from) = (position.board(), mv.from());
    let (kind, captures) = (board.mover(from).kind(), board.victim(mv).is_some());
    let mut rivals = Bitboard::EMPTY;
    let others = board.pieces(position.side_to_move(), kind) & !Bitboard::of(from);
    if others.any() {
        position.visit_moves(others, Bitboard::of(mv.to()), &mut |other| {
            rivals |= Bitboard::of(other.from())
        });
    }
    let file_tells = (rivals & Bitboard::file(from.file())).is_empty();
    let rank_tells = (rivals & Bitboard::rank(from.rank())).is_empty();
    let mut text = String::with_capacity(8);
    if kind != Kind::PAWN {
        text.push(position.letter(kind.of(Color::White)));
    }
    if (kind == Kind::PAWN && captures) || (rivals.any() && (file_tells || !rank_tells)) {
        text.push(from.file_letter());
    }
    if !file_tells {
        text.push(from.rank_digit());
    }
    text.extend(captures.then_some('x'));
    text.extend([mv.to().file_letter(), mv.to().rank_digit()]);
    if let Some(kind) = mv.promotion() {
        text.extend(['=', position.letter(kind.of(Color::White))]);
    }
    text
}

/// The legal move that SAN names.
pub fn parse_san(position: &impl Position, text: &str) -> Result<Move, MoveError> {
    let bare = |text: &str| text.trim_end_matches(['+', '#', '!', '?']).replace('0', "O");
    let wanted = bare(text);
    let found = position.legal_moves().into_iter().find(|&mv| bare(&san(position, mv)) == wanted);
    found.ok_or_else(|| MoveError::Syntax(excerpt(text)))
}
