//! Tells PGN from EPD by content, whatever a file is called.

use std::io::{self, BufRead, Cursor, Read};

use super::tag::starts_tag;
use super::word::starts_moves;
use crate::formats::epd::holds_board;
use crate::support::text::{Line, Lines, as_utf16_bytes};

/// How much of a file is looked at.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Epd,
    Pgn,
}

impl Format {
    /// The format of the first line that is clearly one or the other, and the whole source again.
    pub fn of(mut source: impl BufRead) -> io::Result<(Option<Self>, impl BufRead)> {
        let mut head = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let lines: Vec<_> = Lines::of_file(&head[..], usize::MAX).collect::<io::Result<_>>()?;
        let format = lines.into_iter().find_map(Self::of_line);
        Ok((format, Cursor::new(head).chain(source)))
    }

    fn of_line(line: Line) -> Option<Self> {
        let Line::Text(text) = line else { return None };
        let text = text.trim();
        let has_tag = text.match_indices('[').any(|(at, _)| starts_tag(&text[at..]));
        match text.split_whitespace().next() {
            Some(first) if holds_board(first) => Some(Self::Epd),
            _ => (has_tag || starts_moves(text) || text.starts_with('{')).then_some(Self::Pgn),
        }
    }
}

/// Whether a line is really PGN in single bytes that follows UTF-16, and so was decoded in pairs. It
/// would pass for a line of prose, however many games it holds.
pub(super) fn is_pgn_taken_for_utf16(line: &str) -> bool {
    let is_pgn = |line: &str| starts_tag(line) || line.starts_with("1.") && starts_moves(line);
    !line.is_ascii()
        && as_utf16_bytes(line).any(|bytes| {
            String::from_utf8_lossy(&bytes).split(['\n', '\r', '\u{feff}']).any(is_pgn)
        })
}
