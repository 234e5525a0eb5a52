//! Turns bytes into text: by their byte order mark, else by the encoding given, else as UTF-8.

#[cfg(feature = "cli")]
use std::error;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Stands for bytes that do not decode.
pub(crate) const REPLACEMENT: &str = "\u{fffd}";

/// The encoding of a file that has no byte order mark. The default is UTF-8, and the names are those
/// that web browsers know.
///
/// ```
/// use tabiya::{Encoding, pgn::Reader};
///
/// let encoding: Encoding = "windows-1250".parse()?;
/// let mut games = Reader::with_encoding(&b"[White \"Dvo\xf8\xe1k\"] 1. e4 *"[..], encoding);
/// assert_eq!(games.next().unwrap()?.tag("White"), Some("Dvořák"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl Encoding {
    /// `source` in UTF-8, for a reader that takes no encoding. Bytes that do not decode come out as
    /// bytes that are not UTF-8.
    ///
    /// ```
    /// let suite = &b"4k3/8/8/8/8/8/8/4K3 w - - id \"R\xe9ti\";"[..];
    /// let text = "windows-1252".parse::<tabiya::Encoding>()?.decode(suite);
    /// assert_eq!(tabiya::epd::records(text).next().unwrap()?.operand("id"), Some("Réti"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode<R: Read>(self, source: R) -> impl BufRead + use<R> {
        BufReader::with_capacity(1 << 16, Decoder::new(source, self))
    }

    /// What `content` is in: that of its byte order mark, or else this.
    #[cfg(feature = "cli")]
    pub(crate) fn of(self, content: &[u8]) -> Self {
        encoding_rs::Encoding::for_bom(content).map_or(self, |(marked, _)| Self(marked))
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let known = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known(name).or_else(|| known(&format!("windows-{name}"))).map(Self).ok_or(UnknownEncoding)
    }
}

/// No [`Encoding`] has the name that was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write an encoding such as utf-8, windows-1252, windows-1250, windows-1251 or gbk")]
#[non_exhaustive]
pub struct UnknownEncoding;

/// A line is not text in the encoding that it was read in.
///
/// ```
/// use tabiya::pgn::{ReadError, Reader};
///
/// let mut games = Reader::new(&b"1. e4\n{R\xe9ti} *"[..]);
/// let Some(Err(ReadError::Encoding(error))) = games.next() else { panic!() };
/// assert_eq!(error.to_string(), "line 2: the text is not UTF-8");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {flaw}")]
pub struct EncodingError {
    /// The line of the file, from 1.
    pub line: u64,
    pub(crate) flaw: Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("the text is not {0}")]
    Bytes(Encoding),
    #[error("the file has zero bytes, so it is not text, or is UTF-16 with no byte order mark")]
    Unmarked,
    #[error("UTF-16 or binary data is joined to other text here; save each part as UTF-8")]
    Joined,
}

impl EncodingError {
    /// The one that `error` is, or holds as an error of input.
    #[cfg(feature = "cli")]
    pub(crate) fn within(error: &(dyn error::Error + 'static)) -> Option<Self> {
        let held = || error.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref();
        error.downcast_ref().or_else(held).copied()
    }
}

impl From<EncodingError> for io::Error {
    fn from(error: EncodingError) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}

/// UTF-8, but for the bytes that do not decode. They must stay invalid, because sound UTF-8 may
/// hold the replacement character itself.
pub(super) struct Decoder<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    replaces: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R, encoding: Encoding) -> Self {
        let given = Some(encoding.0).filter(|&given| given != UTF_8);
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(given)
            .bom_override(true)
            .utf8_passthru(given.is_none())
            .build(source);
        Self { reader, replaces: given.is_some() }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let mut rest = &mut buffer[..if self.replaces { length } else { 0 }];
        while let Some(at) = memchr::memmem::find(rest, REPLACEMENT.as_bytes()) {
            // This makes it the start of a longer character, which is cut short.
            rest[at] = 0xf1;
            rest = &mut rest[at..];
        }
        Ok(length)
    }
}
