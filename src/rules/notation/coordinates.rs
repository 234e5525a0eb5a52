//! Coordinate notation, as UCI uses it.

use super::drops;
use super::illegal::{MoveError, why_illegal};
use super::lookup::{find, landing_square};
use crate::rules::board::{Color, Kind, Move, Square};
use crate::rules::position::Position;
use crate::support::text::excerpt;

/// A move as `e2e4` or `e7e8q`. Castling is `e1g1`, or `e1h1` in Chess960; a drop is `N@f3`, and a
/// null move `0000`.
pub fn coordinates(position: &impl Position, mv: Move) -> String {
    if mv == Move::NULL {
        return "0000".into();
    }
    if let Some(kind) = mv.dropped() {
        return drops::write(position, kind, mv.to());
    }
    let mut text = format!("{}{}", mv.from(), landing_square(position, mv));
    text.extend(mv.promotion().map(|kind| position.letter(kind.of(Color::Black))));
    text
}

/// The legal move with these coordinates. A promotion needs its letter. King-takes-rook means
/// castling in every variant.
pub fn parse_coordinates(position: &impl Position, text: &str) -> Result<Move, MoveError> {
    if let Some((kind, to)) = split_drop(position, text) {
        return drops::find(position, kind, to).map_err(|why| MoveError::Illegal(text.into(), why));
    }
    let (from, to, promotion) =
        split(position, text).ok_or_else(|| MoveError::Syntax(excerpt(text)))?;
    find(position, from, to, promotion).ok_or_else(|| {
        MoveError::Illegal(
            text.into(),
            why_illegal(position, from, to, promotion).unwrap_or_default(),
        )
    })
}

/// Why a move that may belong to another position is illegal in this one.
pub(crate) fn why_move_is_illegal(position: &impl Position, mv: Move) -> Option<String> {
    match mv.dropped() {
        Some(kind) => drops::find(position, kind, mv.to()).err(),
        None => why_illegal(position, mv.from(), mv.to(), mv.promotion()),
    }
}

fn split_drop(position: &impl Position, text: &str) -> Option<(Kind, Square)> {
    let &[letter, b'@', file, rank] = text.as_bytes() else { return None };
    position.kind_of(char::from(letter)).zip(Square::from_ascii(file, rank))
}

fn split(position: &impl Position, text: &str) -> Option<(Square, Square, Option<Kind>)> {
    let (&[from_file, from_rank, to_file, to_rank], rest) = text.as_bytes().split_first_chunk()?;
    let promotion = match *rest {
        [] => None,
        [letter] => Some(position.kind_of(char::from(letter))?),
        _ => return None,
    };
    Some((
        Square::from_ascii(from_file, from_rank)?,
        Square::from_ascii(to_file, to_rank)?,
        promotion,
    ))
}
