//! Reads positions and their counts, from EPD (`FEN ;D1 20 ;D2 400`) or from `.perft` files
//! (`id NAME`, `epd FEN` and `perft DEPTH COUNT`, each on a line of its own).

use std::io::{self, BufRead};

use super::divide_line::parse_count;
use super::suite::{BadLine, Entry, Expected, Suite};
use super::test_position::TestPosition;
use crate::formats::epd::{Epd, LINE_LIMIT, holds_board, is_comment};
use crate::rules::variant::Variant;
use crate::support::text::{Line, Lines, excerpt};

/// What a `perft` line would belong to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// No position has come yet, so a line may still be a title.
    Title,
    Nobody,
    LastEntry,
    /// A position that has been reported already.
    BadPosition,
}

struct Reader {
    suite: Suite,
    /// Without one, each FEN's castling rights tell chess from Chess960.
    variant: Option<Variant>,
    owner: Owner,
}

impl Suite {
    /// Reads EPD (`FEN ;D1 20 ;D2 400`) or a `.perft` file. Without a `variant`, each FEN's castling
    /// rights tell chess from Chess960. A bad line is noted, and the rest are still read.
    pub fn read(source: impl BufRead, variant: Option<Variant>) -> io::Result<Self> {
        let mut reader = Reader { suite: Self::default(), variant, owner: Owner::Title };
        for (text, line) in Lines::of_file(source, LINE_LIMIT).zip(1..) {
            let read = match text? {
                Line::Text(text) => reader.read_line(&text, line),
                Line::TooLong => {
                    reader.owner = Owner::BadPosition;
                    Err("it is longer than the limit of 1 MiB".into())
                }
            };
            reader.suite.bad_lines.extend(read.err().map(|problem| BadLine { line, problem }));
        }
        Ok(reader.suite)
    }
}

impl Reader {
    fn read_line(&mut self, text: &str, line: usize) -> Result<(), String> {
        let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || symbol.is_control());
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let in_title = self.owner == Owner::Title && !holds_board(text);
        match keyword.to_ascii_lowercase().as_str() {
            _ if is_comment(text) => {}
            "id" => self.owner = Owner::Nobody,
            "epd" | "fen" => self.read_position(rest, line)?,
            _ if in_title && !rest.trim_start().starts_with(|it: char| it.is_ascii_digit()) => {}
            "perft" => self.read_count(rest, line)?,
            _ if in_title => {}
            _ => self.read_position(text, line)?,
        }
        Ok(())
    }

    fn read_position(&mut self, text: &str, line: usize) -> Result<(), String> {
        self.owner = if holds_board(text) { Owner::BadPosition } else { Owner::Nobody };
        let epd = Epd::parse(text, line)?;
        let position = Variant::position_by(self.variant.as_ref(), &epd.fen)
            .map_err(|error| error.to_string())?;
        let mut counts = Vec::new();
        for operation in &epd.operations {
            let (opcode, operands) = (&operation.opcode, operation.operands.join(" "));
            let is_number = |text: &str| text.starts_with(|it: char| it.is_ascii_digit());
            match opcode.strip_prefix(['D', 'd']) {
                Some(depth) if depth.is_empty() || is_number(depth) => {
                    counts.push(expected(&format!("{depth} {operands}"), line)?);
                }
                _ if opcode.eq_ignore_ascii_case("perft") => {
                    counts.push(expected(&operands, line)?)
                }
                _ if is_number(opcode) => {
                    return Err(format!("'{}' has no depth; write ';D1 20'", excerpt(opcode)));
                }
                _ => {}
            }
        }
        let position = TestPosition::new(position, Some(&epd.fen));
        self.suite.entries.push(Entry { line, fen: epd.fen, position, counts });
        self.owner = Owner::LastEntry;
        Ok(())
    }

    fn read_count(&mut self, text: &str, line: usize) -> Result<(), String> {
        let count = expected(text.split('#').next().unwrap_or(text), line)?;
        match (self.owner, self.suite.entries.last_mut()) {
            (Owner::LastEntry, Some(entry)) => entry.counts.push(count),
            (Owner::BadPosition, _) => {}
            _ => return Err("this count follows no 'epd' line".into()),
        }
        Ok(())
    }
}

/// Reads `DEPTH COUNT`.
fn expected(text: &str, line: usize) -> Result<Expected, String> {
    let read = |(depth, nodes): (&str, &str)| {
        Some(Expected { line, depth: depth.parse().ok()?, nodes: parse_count(nodes.trim())? })
    };
    let count = text.trim().split_once(char::is_whitespace).and_then(read);
    count.ok_or_else(|| format!("'{}' is not a depth and a count", excerpt(text)))
}
