//! Tells PGN from EPD by content, whatever a file is called.

use std::io::{self, BufRead, Cursor, Read};

use super::tag::starts_tag;
use super::word::starts_moves;
use crate::formats::epd::holds_board;
use crate::support::text::{Line, Lines};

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
        let format = Lines::new(&head[..], usize::MAX).flatten().find_map(Self::of_line);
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
