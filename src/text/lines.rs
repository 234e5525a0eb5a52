//! Reads lines in bounded memory, whatever their encoding and line ends.

use std::io::{self, BufRead};

/// One line of input, without its line end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Text(String),
    /// It was longer than the limit, and has been skipped.
    TooLong,
}

/// The lines of UTF-8 or Latin-1 text, ended by LF, CR LF or CR. A byte order mark is dropped.
pub(crate) struct Lines<R> {
    source: R,
    limit: usize,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    /// Lines of up to `limit` bytes.
    pub fn new(source: R, limit: usize) -> Self {
        Self { source, limit, after_return: false }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let (mut bytes, mut length) = (Vec::new(), 0);
        loop {
            let chunk = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) if length == 0 => return Ok(None),
                Ok([]) => break,
                chunk => chunk?,
            };
            if std::mem::take(&mut self.after_return) && chunk[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let taken = end.unwrap_or(chunk.len());
            length += taken;
            if length <= self.limit {
                bytes.extend_from_slice(&chunk[..taken]);
            }
            self.after_return = chunk.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some(if length > self.limit { Line::TooLong } else { Line::Text(decode(bytes)) }))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

fn decode(mut bytes: Vec<u8>) -> String {
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    String::from_utf8(bytes)
        .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect())
}
