//! The ways in which people spell a move. Nothing here looks at a position.

use crate::rules::board::Square;

/// Enough for `Pe7e8Q` and for `O-O-O`, once decoration is gone.
const LONGEST: usize = 6;

/// What a move's text says, before it is known which letters are pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Castle {
        kingside: bool,
    },
    /// With no letter, it is a pawn's.
    Drop {
        letter: Option<u8>,
        to: Square,
    },
    Travel(Travel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Travel {
    /// The letters before the origin's rank: a piece, a file, or both. `b` could be either.
    pub letters: [Option<u8>; 2],
    pub from_rank: Option<u8>,
    pub captures: bool,
    pub to: Square,
    /// Even the file of `to` is a capital, so case says nothing.
    pub all_capitals: bool,
    pub promotion: Option<u8>,
}

/// Whether `text` could be a move in some position.
pub(crate) fn is_spelled_like_a_move(text: &str) -> bool {
    Spelling::of(text).is_some()
}

impl Spelling {
    #[inline]
    pub fn of(text: &str) -> Option<Self> {
        // Most moves need no tidying.
        let plain = match *text.as_bytes() {
            [file @ b'a'..=b'h', rank] => travel(&[file, rank], false),
            [piece @ b'A'..=b'Z', file @ b'a'..=b'h', rank] => travel(&[piece, file, rank], false),
            [first @ (b'A'..=b'Z' | b'a'..=b'h'), b'x', file @ b'a'..=b'h', rank] => {
                travel(&[first, file, rank], true)
            }
            _ => None,
        };
        plain.map(Self::Travel).or_else(|| Self::of_decorated(text))
    }

    fn of_decorated(text: &str) -> Option<Self> {
        let (mut symbols, mut length, mut captures) = ([0_u8; LONGEST], 0, false);
        for symbol in without_suffixes(text).chars() {
            match symbol {
                // A capital X in front is left to be a variant's piece.
                'X' if length > 0 && symbols[length - 1].is_ascii_alphabetic() => captures = true,
                'x' | ':' | '×' => captures = true,
                '-' | '–' | '—' | '‑' | '−' | '=' | '/' | '(' | ')' | ' ' | '\u{fe0e}'
                | '\u{fe0f}' => {}
                _ => {
                    *symbols.get_mut(length)? = plain(symbol)?;
                    length += 1;
                }
            }
        }
        match &symbols[..length] {
            [b'O' | b'o' | b'0', b'O' | b'o' | b'0'] => Some(Self::Castle { kingside: true }),
            b"OOO" | b"ooo" | b"000" => Some(Self::Castle { kingside: false }),
            &[b'@', file, rank] if !captures => {
                Some(Self::Drop { letter: None, to: Square::from_ascii(file, rank)? })
            }
            &[letter, b'@', file, rank] if letter.is_ascii_alphabetic() => {
                Some(Self::Drop { letter: Some(letter), to: Square::from_ascii(file, rank)? })
            }
            symbols => travel(symbols, captures).map(Self::Travel),
        }
    }
}

#[inline]
fn without_suffixes(text: &str) -> &str {
    if text.ends_with(|last: char| last.is_ascii_digit()) {
        return text;
    }
    let is_mark =
        |last: char| matches!(last, '+' | '#' | '!' | '?' | '†' | '‡') || last.is_whitespace();
    let text = text.trim_end_matches(is_mark);
    let en_passant = ["e.p.", "e.p", "ep"].iter().find_map(|suffix| text.strip_suffix(suffix));
    en_passant.unwrap_or(text).trim_end_matches(is_mark)
}

/// A letter, a digit or `@` as itself, and a figurine as its letter.
#[inline]
fn plain(symbol: char) -> Option<u8> {
    match symbol {
        '♔'..='♟' => Some(b"KQRBNP"[(symbol as usize - '♔' as usize) % 6]),
        _ => (symbol.is_ascii_alphanumeric() || symbol == '@').then_some(symbol as u8),
    }
}

#[inline(always)]
fn travel(symbols: &[u8], captures: bool) -> Option<Travel> {
    let (symbols, promotion) = match symbols {
        [rest @ .., letter] if letter.is_ascii_alphabetic() => (rest, Some(*letter)),
        _ => (symbols, None),
    };
    let (origin, &[file, rank]) = symbols.split_last_chunk()?;
    let (origin, from_rank) = match origin {
        [rest @ .., digit @ b'1'..=b'8'] => (rest, Some(digit - b'1')),
        _ => (origin, None),
    };
    let letters = [origin.first().copied(), origin.get(1).copied()];
    let to = Square::from_ascii(file, rank)?;
    let well_formed = origin.len() <= 2 && origin.iter().all(u8::is_ascii_alphabetic);
    let all_capitals = file.is_ascii_uppercase();
    well_formed.then_some(Travel { letters, from_rank, captures, to, all_capitals, promotion })
}
