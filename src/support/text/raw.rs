//! Text as a file holds it, for changing a part and leaving the rest.

#[cfg(feature = "cli")]
use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::encoding::Encoding;

/// The bytes of `text`, unless the encoding lacks one of its characters.
pub(crate) fn encode(text: &str, Encoding(encoding): Encoding) -> Option<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| Some(text.encode_utf16().flat_map(order).collect());
    if encoding == UTF_16LE {
        utf16(u16::to_le_bytes)
    } else if encoding == UTF_16BE {
        utf16(u16::to_be_bytes)
    } else {
        let (bytes, _, is_lossy) = encoding.encode(text);
        (!is_lossy).then(|| bytes.into())
    }
}

/// The bytes that `text` came from if it was decoded as UTF-16, in either order.
pub(crate) fn as_utf16_bytes(text: &str) -> impl Iterator<Item = Vec<u8>> {
    [UTF_16LE, UTF_16BE].into_iter().filter_map(|order| encode(text, Encoding(order)))
}

/// Where each line lies in bytes that have not been decoded, without its byte order mark and end.
#[cfg(feature = "cli")]
pub(crate) struct RawLines<'a> {
    bytes: &'a [u8],
    start: usize,
    /// CR LF, CR and LF, each with its bytes.
    ends: [(&'static str, Vec<u8>); 3],
}

#[cfg(feature = "cli")]
impl<'a> RawLines<'a> {
    pub fn new(bytes: &'a [u8], encoding: Encoding) -> Self {
        let ends =
            ["\r\n", "\r", "\n"].map(|end| (end, encode(end, encoding).unwrap_or(end.into())));
        Self { bytes, start: 0, ends }
    }

    /// What ends the first line.
    pub fn first_end(self) -> Option<&'static str> {
        self.next_end().map(|(_, (end, _))| *end)
    }

    fn next_end(&self) -> Option<(usize, &(&'static str, Vec<u8>))> {
        let unit = self.ends[2].1.len();
        (self.start..self.bytes.len()).step_by(unit).find_map(|at| {
            Some((at, self.ends.iter().find(|(_, end)| self.bytes[at..].starts_with(end))?))
        })
    }
}

#[cfg(feature = "cli")]
impl Iterator for RawLines<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let rest = self.bytes.get(self.start..)?;
        let (end, length) =
            self.next_end().map_or((self.bytes.len(), 1), |(at, end)| (at, end.1.len()));
        let mark = encoding_rs::Encoding::for_bom(rest).map_or(0, |(_, length)| length);
        let start = std::mem::replace(&mut self.start, end + length);
        Some(start + mark..end)
    }
}
