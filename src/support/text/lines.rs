//! Reads lines in bounded memory, whatever their encoding and line ends.

use std::io::{self, BufRead};

use super::window::Window;

/// One line of input, without its line end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Text(String),
    /// It was longer than the limit, and has been skipped.
    TooLong,
}

/// The lines of UTF-8, UTF-16 or legacy text, ended by LF, CR LF or CR. A byte order mark is
/// dropped.
pub(crate) struct Lines<R> {
    window: Window<R>,
    limit: usize,
}

impl<R: BufRead> Lines<R> {
    /// Lines of up to `limit` bytes, each handed over as soon as its end arrives. What is not
    /// Unicode is Windows-1252.
    pub fn new(source: R, limit: usize) -> Self {
        Self { window: Window::of_dialogue(source), limit }
    }

    /// The same, but it reads ahead to guess the code page.
    pub fn of_file(source: R, limit: usize) -> Self {
        Self { window: Window::of_file(source), limit }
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
    fn every_encoding_and_line_end_gives_the_same_lines() {
        for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r"), ("", "\r\n")] {
            let text = format!("{mark}Réti ♘f3 🨀{end}{end}last");
            let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
            for bytes in [text.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                let bytes: Vec<u8> = bytes;
                assert_eq!(lines(&bytes), ["Réti ♘f3 🨀", "", "last"], "{bytes:?}");
            }
        }
    }

    #[test]
    fn windows_1252_may_be_mixed_with_utf8() {
        assert_eq!(lines(b"R\xe9ti \xc3\xa9\n\x93caf\xe9"), ["Réti é", "“café"]);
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
        for (bytes, text) in [(&b"\n"[..], ""), (b"d\r", "d"), (b"\xe9\n", "é")] {
            let mut lines = Lines::new(BufReader::new(bytes.chain(Stalled)), 20);
            assert_eq!(lines.next().unwrap().unwrap(), Line::Text(text.into()));
        }
    }
}
