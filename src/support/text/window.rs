//! The one path by which users' text comes in.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter};

use super::encoding::{Decoder, Encoding, EncodingError, Flaw, REPLACEMENT};

const CHUNK: usize = 1 << 14;

/// A sliding view of a source, as UTF-8 whose lines end in LF. Bytes that do not decode become
/// `REPLACEMENT`.
pub(crate) struct Window<R> {
    source: Source<R>,
    encoding: Encoding,
    chunk: Vec<u8>,
    /// How many bytes at the start of `chunk` are a character that the last read cut short.
    unfinished: usize,
    text: String,
    consumed: usize,
    /// The line on which `text` ends.
    last_line: u64,
    after_return: bool,
    has_replaced: bool,
    ended: bool,
    /// Why the text ends before the source does.
    failure: Option<EncodingError>,
}

enum Source<R> {
    File(Decoder<R>),
    /// Looking for a byte order mark would stall on a first line of one letter.
    Dialogue(R),
}

impl<R: Read> Window<R> {
    pub fn of_file(source: R, encoding: Encoding) -> Self {
        Self::new(Source::File(Decoder::new(source, encoding)), encoding)
    }

    /// UTF-8 from a sender that waits for an answer.
    pub fn of_dialogue(source: R) -> Self {
        Self::new(Source::Dialogue(source), Encoding::default())
    }

    fn new(source: Source<R>, encoding: Encoding) -> Self {
        Self {
            source,
            encoding,
            chunk: vec![0; CHUNK],
            unfinished: 0,
            text: String::new(),
            consumed: 0,
            last_line: 1,
            after_return: false,
            has_replaced: false,
            ended: false,
            failure: None,
        }
    }

    /// Whether some bytes so far have not decoded.
    #[inline]
    pub fn has_replaced(&self) -> bool {
        self.has_replaced
    }

    /// The error, if bytes did not decode in `text`, which came from here and starts on `line`.
    pub fn undecoded(&self, text: &str, line: u64) -> Option<EncodingError> {
        let at = self.has_replaced.then(|| text.find(REPLACEMENT))??;
        let line = line + count_lines(&text.as_bytes()[..at]);
        Some(EncodingError { line, flaw: Flaw::Bytes(self.encoding) })
    }

    /// The text that has been read and not yet consumed.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text[self.consumed..]
    }

    /// The same as `text`, without the check for a character boundary.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.text.as_bytes()[self.consumed..]
    }

    /// Drops `length` bytes from the front of the text, and returns them.
    #[inline]
    pub fn consume(&mut self, length: usize) -> &str {
        self.consumed += length;
        &self.text[self.consumed - length..self.consumed]
    }

    /// The offset of what `search` finds at or after `from`, reading on as far as that takes. It
    /// gives up at the end of the source, or once it holds more than `limit` bytes.
    #[inline]
    pub fn find(
        &mut self,
        mut from: usize,
        limit: usize,
        search: impl Fn(&[u8]) -> Option<usize>,
    ) -> io::Result<Option<usize>> {
        loop {
            if let Some(offset) = search(&self.bytes()[from..]) {
                return Ok(Some(from + offset));
            }
            from = self.bytes().len();
            if from > limit || !self.extend()? {
                return Ok(None);
            }
        }
    }

    /// Adds at least one character to the text, or returns false at the end of the source.
    pub fn extend(&mut self) -> io::Result<bool> {
        self.text.drain(..std::mem::take(&mut self.consumed));
        let known = self.text.len();
        while self.text.len() == known && !self.ended {
            self.read()?;
            self.unify_line_ends(known);
            self.stop_at_utf16(known);
        }
        self.last_line += count_lines(&self.text.as_bytes()[known..]);
        match self.failure.take_if(|_| self.text.len() == known) {
            Some(failure) => Err(failure.into()),
            None => Ok(self.text.len() > known),
        }
    }

    fn read(&mut self) -> io::Result<()> {
        let room = &mut self.chunk[self.unfinished..];
        let read = match &mut self.source {
            Source::File(decoder) => decoder.read(room),
            Source::Dialogue(source) => source.read(room),
        };
        let length = match read {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            read => self.unfinished + read?,
        };
        self.ended = length == self.unfinished;
        let mut rest = &self.chunk[..length];
        self.unfinished = loop {
            let error = match str::from_utf8(rest) {
                Ok(valid) => {
                    self.text.push_str(valid);
                    break 0;
                }
                Err(error) => error,
            };
            let (valid, after) = rest.split_at(error.valid_up_to());
            self.text.push_str(&String::from_utf8_lossy(valid));
            let Some(invalid) = error.error_len().or(self.ended.then_some(after.len())) else {
                break after.len();
            };
            self.text.push_str(REPLACEMENT);
            (rest, self.has_replaced) = (&after[invalid..], true);
        };
        self.chunk.copy_within(length - self.unfinished..length, 0);
        Ok(())
    }

    /// UTF-16 that passes for UTF-8 has a zero beside each letter, and none of its games would be
    /// found. A run of zeros is only padding.
    fn stop_at_utf16(&mut self, from: usize) {
        let new = &self.text.as_bytes()[from..];
        if matches!(self.source, Source::Dialogue(_)) || memchr(0, new).is_none() {
            return;
        }
        let Some(at) = new.windows(3).position(|bytes| matches!(bytes, [0, 1..=255, 0])) else {
            return;
        };
        let line = self.last_line + count_lines(&new[..at]);
        // Its byte order mark, if it has one, is what did not decode.
        let is_joined =
            line > 1 || self.has_replaced && self.text[..from + at].contains(REPLACEMENT);
        let flaw = if is_joined { Flaw::Joined } else { Flaw::Unmarked };
        (self.failure, self.ended) = (Some(EncodingError { line, flaw }), true);
        self.text.truncate(from + at);
    }

    fn unify_line_ends(&mut self, from: usize) {
        if !self.after_return && memchr(b'\r', &self.text.as_bytes()[from..]).is_none() {
            return;
        }
        for piece in self.text.split_off(from).split_inclusive('\r') {
            let rest = piece.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(piece);
            self.after_return = rest.ends_with('\r');
            self.text.push_str(rest.trim_end_matches('\r'));
            self.text.extend(self.after_return.then_some('\n'));
        }
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
