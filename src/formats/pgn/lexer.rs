//! Cuts PGN into tokens, in bounded memory.

use std::io::{self, BufRead};

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::tag;
use crate::support::text::{Encoding, EncodingError, Window};

/// The most bytes in one game, and so in one token.
pub(super) const GAME_LIMIT: usize = 16 << 20;

/// How far ahead it looks to tell what a line is.
const GLIMPSE: usize = 256;

/// Spaces that word processors and joined files leave behind.
const WIDE_SPACES: [char; 6] =
    ['\u{feff}', '\u{a0}', '\u{200b}', '\u{2009}', '\u{202f}', '\u{3000}'];

const ENDS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte] =
            matches!(byte as u8, 0..=b' ' | b',' | b';' | b'$' | b'(' | b')' | b'[' | b'{');
        byte += 1;
    }
    table
};

/// What may stand in a run of moves and their numbers, but in no result, tag, comment or bracket.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        let symbol = byte as u8;
        table[byte] = symbol.is_ascii_alphanumeric()
            || matches!(symbol, b' ' | b'.' | b'+' | b'#' | b'=' | b'!' | b'?');
        byte += 1;
    }
    table
};

/// It tests several bytes at once, which spares most of the branches.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    let is_plain = |byte: &u8| IS_PLAIN[usize::from(*byte)];
    let are_plain = |chunk: &&[u8; 8]| chunk.iter().fold(true, |all, byte| all & is_plain(byte));
    let whole = 8 * bytes.as_chunks().0.iter().take_while(are_plain).count();
    whole + bytes[whole..].iter().take_while(|byte| is_plain(byte)).count()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Comment(&'a str),
    /// A comment that runs into the next game or the end of the file.
    UnclosedComment,
    Open,
    Close,
}

pub(super) struct Lexer<R> {
    window: Window<R>,
    /// The line of the next token, from 1.
    pub line: u64,
    /// The line on which the last token ended.
    pub last_line: u64,
    /// The bytes consumed so far.
    pub offset: u64,
    /// The line ends between the last token and the next.
    pub line_ends: u32,
    /// The first bytes in a token that did not decode, until this is taken.
    pub undecoded: Option<EncodingError>,
}

impl<R: BufRead> Lexer<R> {
    pub fn new(source: R, encoding: Encoding) -> Self {
        let window = Window::of_file(source, encoding);
        Self { window, line: 1, last_line: 1, offset: 0, line_ends: 1, undecoded: None }
    }

    /// Skips to the next token and returns its first byte.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.window.bytes().first().copied() {
                None if self.window.extend()? => {}
                None => return Ok(None),
                Some(b'\n') => {
                    self.skip(1);
                    (self.line, self.line_ends) = (self.line + 1, self.line_ends.saturating_add(1));
                }
                Some(0..=b' ' | b',') => self.skip(1),
                Some(b'%') if self.line_ends > 0 => {
                    self.skip_until(|bytes| memchr(b'\n', bytes))?;
                    self.line_ends = 0;
                }
                Some(byte @ 0x80..) => match self.window.text().strip_prefix(WIDE_SPACES) {
                    Some(rest) => self.skip(self.window.bytes().len() - rest.len()),
                    None => return Ok(Some(byte)),
                },
                Some(byte) => return Ok(Some(byte)),
            }
        }
    }

    /// The start of what is left of this line.
    pub fn glimpse(&mut self) -> io::Result<&str> {
        while self.window.bytes().len() < GLIMPSE
            && !self.window.bytes().contains(&b'\n')
            && self.window.extend()?
        {}
        let text = self.window.text();
        let text = &text[..text.floor_char_boundary(GLIMPSE)];
        Ok(&text[..memchr(b'\n', text.as_bytes()).unwrap_or(text.len())])
    }

    /// Whether `first`, which `peek` gave, starts a tag.
    #[inline]
    pub fn at_tag(&mut self, first: u8) -> io::Result<bool> {
        Ok(first == b'[' && tag::starts_tag(self.glimpse()?))
    }

    /// The text of the tag that starts here: up to its closing bracket, or else its whole line.
    pub fn tag(&mut self) -> io::Result<&str> {
        let mut from = 0;
        while let Some(at) =
            self.window.find(from, GAME_LIMIT, |bytes| memchr2(b']', b'\n', bytes))?
        {
            if self.window.bytes()[at] == b'\n' {
                return Ok(self.take(at));
            }
            if tag::is_complete(&self.window.text()[from..at]) || self.closes_late(from, at) {
                return Ok(self.take(at + 1));
            }
            from = at + 1;
        }
        Ok(self.take(self.window.bytes().len()))
    }

    /// Whether the bracket at `at` ends a tag whose opening quote came before an earlier bracket.
    fn closes_late(&self, from: usize, at: usize) -> bool {
        from > 0 && tag::is_complete(&format!("\"{}", &self.window.text()[from..at]))
    }

    /// The token of the moves that starts with `first`, which `peek` gave.
    #[inline]
    pub fn token(&mut self, first: u8) -> io::Result<Token<'_>> {
        match first {
            b'(' | b')' => {
                self.take(1);
                Ok(if first == b'(' { Token::Open } else { Token::Close })
            }
            b'{' => self.comment(),
            b';' => {
                let end = self.window.find(0, GAME_LIMIT, |bytes| memchr(b'\n', bytes))?;
                Ok(Token::Comment(self.take(end.unwrap_or(self.window.bytes().len()))[1..].trim()))
            }
            _ => self.word().map(Token::Word),
        }
    }

    #[inline]
    fn word(&mut self) -> io::Result<&str> {
        let ends = |bytes: &[u8]| {
            bytes.iter().position(|&byte| ENDS_WORD[usize::from(byte)] || byte > 127)
        };
        let mut from = 1;
        let end = loop {
            let Some(at) = self.window.find(from, GAME_LIMIT, ends)? else {
                break self.window.bytes().len();
            };
            let byte = self.window.bytes()[at];
            match byte {
                0x80..0xc0 => {}
                0xc0.. if !self.window.text()[at..].starts_with(WIDE_SPACES) => {}
                b'(' if self.promotes_in_brackets(at)? => break at + 3,
                _ => break at,
            }
            from = at + 1;
        };
        Ok(self.take(end))
    }

    /// Whether the parenthesis at `at` is that of `e8(Q)`.
    fn promotes_in_brackets(&mut self, at: usize) -> io::Result<bool> {
        while self.window.bytes().len() < at + 3 && self.window.extend()? {}
        let rest = &self.window.bytes()[at - 1..];
        Ok(matches!(rest, [b'1' | b'8', _, b'Q' | b'R' | b'B' | b'N', b')', ..]))
    }

    /// A comment may quote tags, and may hold a `{`. One that does both, in that order, has lost
    /// its `}` and run into the comments of a later game.
    fn comment(&mut self) -> io::Result<Token<'_>> {
        let mut from = 1;
        let end = loop {
            let brace = self.window.find(from, GAME_LIMIT, |bytes| memchr2(b'{', b'}', bytes))?;
            let at = brace.unwrap_or(self.window.bytes().len());
            if self.window.bytes().get(at) == Some(&b'}') {
                return Ok(Token::Comment(self.take_lines(at + 1)[1..at].trim()));
            }
            let text = &self.window.text()[from..at];
            let mut line_starts = memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
            let is_tag =
                |&start: &usize| tag::starts_tag(text[start..].trim_start_matches([' ', '\t']));
            match line_starts.find(is_tag) {
                Some(start) => break from + start,
                None if brace.is_none() => break at,
                None => from = at + 1,
            }
        };
        self.take_lines(end);
        Ok(Token::UnclosedComment)
    }

    /// After a token, skips the words and one-line comments that cannot end a game.
    pub fn skip_plain(&mut self) {
        if self.line_ends > 0 {
            return;
        }
        let (bytes, mut end) = (self.window.bytes(), 0);
        let length = loop {
            let rest = &bytes[end..];
            let run = plain_length(rest);
            let passed = match &rest[run..] {
                [b'{', inside @ ..] => memchr3(b'}', b'{', b'\n', inside)
                    .filter(|&at| inside[at] == b'}')
                    .map(|at| at + 2),
                // A line that starts with the first move may start a game.
                [b'\n', b'0' | b'1', b'.', ..] => None,
                [b'\n', first, _, ..] if first.is_ascii_alphanumeric() => {
                    self.line += 1;
                    Some(1)
                }
                _ => None,
            };
            match passed {
                Some(length) => end += run + length,
                // The last word may go on as a result.
                None => {
                    break end + rest[..run].iter().rposition(|&byte| byte == b' ').unwrap_or(0);
                }
            }
        };
        self.take(length);
    }

    /// Skips text that is no part of a game: to the end of the line, or to where a tag may start.
    pub fn skip_prose(&mut self) -> io::Result<()> {
        self.skip(self.window.text().ceil_char_boundary(1));
        (self.line_ends, self.last_line) = (0, self.line);
        self.skip_until(|bytes| memchr2(b'\n', b'[', bytes))
    }

    fn skip_until(&mut self, search: impl Fn(&[u8]) -> Option<usize>) -> io::Result<()> {
        loop {
            let found = search(self.window.bytes());
            self.skip(found.unwrap_or(self.window.bytes().len()));
            if found.is_some() || !self.window.extend()? {
                return Ok(());
            }
        }
    }

    #[inline]
    fn skip(&mut self, length: usize) {
        self.offset += length as u64;
        self.window.consume(length);
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> &str {
        self.check_decoded(length);
        self.offset += length as u64;
        (self.line_ends, self.last_line) = (0, self.line);
        self.window.consume(length)
    }

    #[inline(always)]
    fn check_decoded(&mut self, length: usize) {
        if self.window.has_replaced() {
            self.note_undecoded(length);
        }
    }

    #[cold]
    fn note_undecoded(&mut self, length: usize) {
        let found = || self.window.undecoded(&self.window.text()[..length], self.line);
        self.undecoded = self.undecoded.or_else(found);
    }

    fn take_lines(&mut self, length: usize) -> &str {
        self.check_decoded(length);
        let bytes = &self.window.bytes()[..length];
        // Counting is slow to start, and most comments have one line.
        if memchr(b'\n', bytes).is_some() {
            self.line += memchr_iter(b'\n', bytes).count() as u64;
        }
        self.take(length)
    }
}
