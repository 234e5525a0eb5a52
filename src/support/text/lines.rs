//! Reads lines in bounded memory, whatever their line ends.

use std::io::{self, BufRead};

use super::encoding::{Encoding, EncodingError};
use super::window::Window;

/// One line of input, without its line end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Text(String),
    /// It was longer than the limit, and has been skipped.
    TooLong,
}

/// Lines ended by LF, CR LF or CR. A byte order mark is dropped, and bytes that do not decode
/// become `REPLACEMENT`.
pub(crate) struct Lines<R> {
    window: Window<R>,
    limit: usize,
}

impl<R: BufRead> Lines<R> {
    /// Lines of UTF-8 of up to `limit` bytes, each handed over as soon as its end arrives.
    pub fn new(source: R, limit: usize) -> Self {
        Self { window: Window::of_dialogue(source), limit }
    }

    /// The same for a file, which may also be in UTF-16 if it has a byte order mark.
    pub fn of_file(source: R, limit: usize) -> Self {
        Self { window: Window::of_file(source, Encoding::default()), limit }
    }

    /// The error, if bytes did not decode in `text`, which is the line of this number.
    pub fn undecoded(&self, text: &str, line: u64) -> Option<EncodingError> {
        self.window.undecoded(text, line)
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut too_long = false;
        loop {
            let end = self.window.find(0, self.limit, |bytes| memchr::memchr(b'\n', bytes))?;
            let length = end.unwrap_or(self.window.bytes().len());
            let text = &self.window.consume(length + usize::from(end.is_some()))[..length];
            too_long |= length > self.limit;
            match end {
                None if length > self.limit => {}
                _ if too_long => return Ok(Some(Line::TooLong)),
                None if length == 0 => return Ok(None),
                _ => return Ok(Some(Line::Text(text.trim_start_matches('\u{feff}').into()))),
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Read};

    use super::*;

    /// The lines, which must be the same however the bytes are cut into chunks.
    fn lines(bytes: &[u8]) -> Vec<String> {
        let read = |chunk| -> Vec<String> {
            let text = |line: io::Result<Line>| match line.unwrap() {
                Line::Text(text) => text,
                Line::TooLong => "too long".into(),
            };
            Lines::new(BufReader::with_capacity(chunk, bytes), 20).map(text).collect()
        };
        for chunk in 1..8 {
            assert_eq!(read(chunk), read(1000), "in chunks of {chunk}");
        }
        read(1000)
    }

    #[test]
    fn every_line_end_gives_the_same_lines() {
        for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r"), ("", "\r\n")] {
            let text = format!("{mark}Réti ♘f3 🨀{end}{end}last");
            assert_eq!(lines(text.as_bytes()), ["Réti ♘f3 🨀", "", "last"], "{text:?}");
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_not_guessed_at() {
        assert_eq!(lines(b"R\xe9ti \xc3\xa9\ncaf\xe9"), ["R\u{fffd}ti é", "caf\u{fffd}"]);
    }

    #[test]
    fn stray_bytes_do_not_garble_later_lines() {
        assert_eq!(lines(b"\xff\xfe\0junk\nisready\n")[1], "isready");
        assert_eq!(lines(b"a\0\nisready\n")[1], "isready");
    }

    #[test]
    fn a_long_line_is_skipped_whole() {
        let text = format!("{0}\n{0}y\nok\n{0}{0}{0}", "x".repeat(20));
        assert_eq!(lines(text.as_bytes()), [&text[..20], "too long", "ok", "too long"]);
    }

    #[test]
    fn a_line_needs_nothing_after_its_end() {
        struct Stalled;
        impl Read for Stalled {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        for (bytes, text) in [(&b"\n"[..], ""), (b"d\r", "d"), (b"\xe9\n", "\u{fffd}")] {
            let mut lines = Lines::new(BufReader::new(bytes.chain(Stalled)), 20);
            assert_eq!(lines.next().unwrap().unwrap(), Line::Text(text.into()));
        }
    }
}
