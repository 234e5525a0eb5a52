//! Writes standard algebraic notation, minimal and exact.

use super::drops;
use crate::rules::board::{Bitboard, Color, Kind, Move, MoveKind};
use crate::rules::position::{GameValue, Position};

/// A legal move in SAN, with `+`, or `#` if it mates or otherwise decides the game. A drop is `N@f3`,
/// and a null move is `--`.
///
/// # Panics
///
/// A move that is not legal in `position` may panic or give nonsense.
pub fn san(position: &impl Position, mv: Move) -> String {
    let mut text = match mv.kind() {
        MoveKind::Null => return "--".into(),
        MoveKind::Castle => if mv.is_kingside() { "O-O" } else { "O-O-O" }.into(),
        MoveKind::Drop(kind) => drops::write(position, kind, mv.to()),
        _ => piece_move(position, mv),
    };
    let mut after = position.clone();
    after.make(mv);
    text.extend(suffix(&after));
    text
}

fn suffix(after: &impl Position) -> Option<char> {
    let in_check = after.in_check();
    let decides = match after.variant_end() {
        Some(end) => end.value != GameValue::Draw,
        None if !in_check && after.value_without_moves(false) == GameValue::Draw => false,
        None => after.legal_moves().is_empty(),
    };
    if decides { Some('#') } else { in_check.then_some('+') }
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

/// A line of legal moves with their numbers, as in `12... Nf6 13. e5`.
#[cfg(feature = "cli")]
pub(crate) fn numbered_line(position: &impl Position, line: &[Move]) -> String {
    let mut position = position.clone();
    let mut words = Vec::new();
    for &mv in line {
        if words.is_empty() || position.side_to_move() == Color::White {
            words.push(move_number(&position));
        }
        words.push(san(&position, mv));
        position.make(mv);
    }
    words.join(" ")
}

/// `12.` if White is to move, and `12...` if Black is.
pub(crate) fn move_number(position: &impl Position) -> String {
    format!("{}{}", position.fullmove_number(), position.side_to_move().choose(".", "..."))
}
