//! What the words between a game's brackets and comments mean.

use crate::rules::notation::is_spelled_like_a_move;
use crate::support::text::REPLACEMENT;

/// The signs that annotators type in place of `$` and a number.
const GLYPHS: [(&str, u8); 42] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("‼", 3),
    ("??", 4),
    ("⁇", 4),
    ("!?", 5),
    ("⁉", 5),
    ("?!", 6),
    ("⁈", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("+−", 18),
    ("+–", 18),
    ("-+", 19),
    ("−+", 19),
    ("–+", 19),
    ("+--", 20),
    ("--+", 21),
    ("⨀", 22),
    ("⟳", 32),
    ("↑", 36),
    ("→", 40),
    ("=/∞", 44),
    ("⇆", 132),
    ("∆", 140),
    ("⌓", 142),
    ("N", 146),
    ("D", 201),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word<'a> {
    /// A move, or nonsense, and the glyph that was joined to it.
    Move(&'a str, Option<u8>),
    Null,
    Nag(u8),
    Result(&'static str),
    /// Says nothing that the moves do not: a move number alone, or `e.p.`.
    Filler,
}

impl<'a> Word<'a> {
    #[inline]
    pub fn of(text: &'a str) -> Self {
        // Nearly every word is a move or a number alone, and is known at a glance.
        let text = match text.as_bytes() {
            [b'A'..=b'z', ..] => text,
            [b'0'..=b'9', b'.'] | [b'0'..=b'9', b'0'..=b'9', b'.'] => return Self::Filler,
            _ => without_number(text),
        };
        match text.as_bytes() {
            [] => Self::Filler,
            [b'A'..=b'Y' | b'a'..=b'h', .., b'1'..=b'8' | b'O'] => Self::Move(text, None),
            // Some exporters escape `$` and `*`, as for Markdown.
            _ => Self::unusual(text.trim_matches('\\')),
        }
    }

    fn unusual(text: &'a str) -> Self {
        match text {
            "" => Self::Filler,
            "1-0" | "1–0" | "1:0" => Self::Result("1-0"),
            "0-1" | "0–1" | "0:1" => Self::Result("0-1"),
            // A code page's `½`, and a sign such as `±`, whose absence changes no move.
            "\u{fffd}-\u{fffd}" => Self::Result("1/2-1/2"),
            _ if text.ends_with(REPLACEMENT) => Self::of(text.trim_end_matches(['\u{fffd}', '\\'])),
            "1/2-1/2" | "1/2–1/2" | "1/2" | "½-½" | "½–½" | "½:½" | "0.5-0.5" => {
                Self::Result("1/2-1/2")
            }
            "*" => Self::Result("*"),
            "--" | "Z0" | "0000" | "@@@@" => Self::Null,
            "e.p." | "e.p" | "ep" | "e.p.+" | "+" | "#" | "++" => Self::Filler,
            _ => Self::annotated(text).unwrap_or(Self::Move(text, None)),
        }
    }

    fn annotated(text: &'a str) -> Option<Self> {
        if let Some(number) = text.strip_prefix('$') {
            return number.parse().ok().map(Self::Nag);
        }
        let mv = text.trim_end_matches(|last: char| {
            !last.is_alphanumeric() && !matches!(last, '.' | ')' | '♔'..='♟')
        });
        match &text[mv.len()..] {
            "+" | "#" => None,
            _ if mv.len() < 2 => glyph(text).map(Self::Nag),
            signs => {
                let nag = glyph(signs).or_else(|| glyph(signs.trim_matches(['+', '#'])))?;
                Some(Self::Move(mv, Some(nag)))
            }
        }
    }
}

fn glyph(sign: &str) -> Option<u8> {
    GLYPHS.iter().find(|(known, _)| *known == sign).map(|&(_, nag)| nag)
}

/// `e4` from `1.e4`, and nothing from `12...` or `12`. Results and `0-0` stay whole.
#[inline]
fn without_number(text: &str) -> &str {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = text[digits..].trim_start_matches(['.', '…']);
    let is_numbered = digits + rest.len() < text.len()
        || rest.is_empty()
        || rest.starts_with(char::is_alphabetic);
    let is_whole =
        text.starts_with('0') && (digits + rest.len() == text.len() || text == "0.5-0.5");
    if is_numbered && !is_whole { rest } else { text }
}

/// Whether `text` is the result of a game that both sides lost. It is also castling.
#[inline]
pub(super) fn is_double_forfeit(text: &str) -> bool {
    matches!(text, "0-0" | "0–0" | "0:0")
}

/// Whether `text` starts with the move number 0.
#[inline]
pub(super) fn is_move_zero(text: &str) -> bool {
    text.starts_with("0.") && !text.starts_with("0.5")
}

/// Whether a line outside any game is the start of one that has no tags, and not prose.
pub(super) fn starts_moves(line: &str) -> bool {
    let line = line.split(['{', '(', '$', ';']).next().unwrap_or_default();
    let words = line.split(|symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | ')'));
    let mut moves = words.map(Word::of).filter(|&word| word != Word::Filler);
    let first = moves.next();
    if line.starts_with(|first: char| first.is_ascii_digit()) {
        // A slip in the first move must be reported, so it need only look roughly right.
        let roughly = |text: &str| {
            text.len() < 6
                && text.starts_with(char::is_alphabetic)
                && text.contains(char::is_numeric)
        };
        return match first {
            Some(Word::Move(text, _)) => {
                let text = text.trim_start_matches(REPLACEMENT);
                is_spelled_like_a_move(text) || roughly(text)
            }
            Some(word) => word == Word::Null,
            None => matches!(line.trim_end(), "0." | "1."),
        };
    }
    let is_move = |word| matches!(word, Word::Move(text, _) if is_spelled_like_a_move(text));
    first.is_some_and(is_move)
        && moves.next().is_none_or(|next| is_move(next) || matches!(next, Word::Result(_)))
}
