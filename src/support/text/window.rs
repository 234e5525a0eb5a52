//! The one path by which users' text comes in.

use std::io::{self, BufRead};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::encoding::Transcoder;

/// The most bytes decoded at once, so that a source held in memory is not copied whole.
const CHUNK: usize = 1 << 16;

/// A sliding view of a source in UTF-8, UTF-16 or a code page, as UTF-8 whose lines end in LF.
pub(crate) struct Window<R> {
    source: R,
    transcoder: Option<Transcoder>,
    /// The code page, where it is not to be guessed.
    code_page: Option<&'static Encoding>,
    undecoded: Vec<u8>,
    text: String,
    consumed: usize,
    after_return: bool,
    ended: bool,
}

impl<R: BufRead> Window<R> {
    /// It reads ahead when it has to guess a code page.
    pub fn of_file(source: R) -> Self {
        Self {
            source,
            transcoder: None,
            code_page: None,
            undecoded: Vec::new(),
            text: String::new(),
            consumed: 0,
            after_return: false,
            ended: false,
        }
    }

    /// It reads only when asked for more, so it suits a sender that waits for an answer. The code
    /// page is Windows-1252.
    pub fn of_dialogue(source: R) -> Self {
        Self { code_page: Some(WINDOWS_1252), ..Self::of_file(source) }
    }

    /// What the text so far is in, if not UTF-8.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.transcoder.as_ref()?.encoding()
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
            if self.transcoder.is_some() || self.ended || Transcoder::can_detect(&self.undecoded) {
                let transcoder = self
                    .transcoder
                    .get_or_insert_with(|| Transcoder::detect(&self.undecoded, self.code_page));
                let used = transcoder.decode(&self.undecoded, self.ended, &mut self.text);
                self.undecoded.drain(..used);
                self.unify_line_ends(known);
            }
        }
        Ok(self.text.len() > known)
    }

    fn read(&mut self) -> io::Result<()> {
        let chunk = match self.source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            chunk => chunk?,
        };
        let length = chunk.len().min(CHUNK);
        self.undecoded.extend_from_slice(&chunk[..length]);
        self.source.consume(length);
        self.ended = length == 0;
        Ok(())
    }

    fn unify_line_ends(&mut self, from: usize) {
        if !self.after_return && memchr::memchr(b'\r', &self.text.as_bytes()[from..]).is_none() {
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
