//! The kinds of value that a variant file's keys take.

use super::ini::{LineError, Span, is_gap};
use crate::rules::board::Bitboard;
use crate::rules::fairy::GameValue;

pub(super) fn flag(value: Span<'_>) -> Result<bool, LineError> {
    let parsed = value.text.to_ascii_lowercase().parse();
    parsed.map_err(|_| value.fault(format!("{} is neither true nor false", value.quoted())))
}

/// The letters of a list, which is `-` when it is empty.
pub(super) fn listed(value: Span<'_>) -> Result<impl Iterator<Item = (char, Span<'_>)>, LineError> {
    if value.text.is_empty() {
        return Err(value.fault("the value is missing; '-' stands for no piece"));
    }
    Ok(value.letters().filter(move |_| !value.is("-")))
}

/// A number of pieces.
pub(super) fn count(value: Span<'_>) -> Result<u32, LineError> {
    let count = value.text.parse().ok().filter(|&count| count <= 64);
    count.ok_or_else(|| {
        value.fault(format!("{} is not a whole number from 0 to 64", value.quoted()))
    })
}

pub(super) fn fifty_or_none(value: Span<'_>) -> Result<bool, LineError> {
    match value.text {
        "50" => Ok(true),
        "0" => Ok(false),
        _ => Err(value.fault(format!(
            "nMoveRule {} is not supported; it can only be 50, or 0 for no such rule",
            value.quoted()
        ))),
    }
}

pub(super) fn game_value(value: Span<'_>) -> Result<GameValue, LineError> {
    match value.text.to_ascii_lowercase().as_str() {
        "win" => Ok(GameValue::Win),
        "draw" => Ok(GameValue::Draw),
        "loss" => Ok(GameValue::Loss),
        _ => Err(value.fault(format!("{} is not win, draw or loss", value.quoted()))),
    }
}

pub(super) fn game_value_or_none(value: Span<'_>) -> Result<Option<GameValue>, LineError> {
    if value.is("none") { Ok(None) } else { game_value(value).map(Some) }
}

/// Reads squares such as `d4 e4`, ranks such as `*8` and files such as `a*`; or `-` for none.
pub(super) fn region(value: Span<'_>) -> Result<Bitboard, LineError> {
    if value.text.is_empty() {
        return Err(value.fault("the value is missing; '-' stands for no square"));
    }
    let (mut region, mut rest) = (Bitboard::EMPTY, Some(value).filter(|_| !value.is("-")));
    while let Some(list) = rest {
        let word;
        (word, rest) = list.split(is_gap);
        region |= squares(word.text).ok_or_else(|| {
            word.fault(format!("{} is not like d4, *8 or a* on the 8x8 board", word.quoted()))
        })?;
    }
    Ok(region)
}

fn squares(word: &str) -> Option<Bitboard> {
    let (file, rank) = match *word.to_ascii_lowercase().as_bytes() {
        [] => return Some(Bitboard::EMPTY),
        [b'*'] => (b'*', b'*'),
        [file, rank] => (file, rank),
        _ => return None,
    };
    let line = |symbol: u8, first: u8, of: fn(u8) -> Bitboard| match symbol.wrapping_sub(first) {
        index @ 0..8 => Some(of(index)),
        _ => (symbol == b'*').then_some(Bitboard::FULL),
    };
    Some(line(file, b'a', Bitboard::file)? & line(rank, b'1', Bitboard::rank)?)
}

/// Reads one value for the two sides.
pub(super) fn both<T: Copy>(
    read: fn(Span<'_>) -> Result<T, LineError>,
) -> impl Fn(Span<'_>) -> Result<[T; 2], LineError> {
    move |value| read(value).map(|one| [one; 2])
}
