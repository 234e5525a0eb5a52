//! Turns bytes into text, a chunk at a time.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of the start of a text decides its encoding.
const SAMPLE: usize = 4096;

pub(super) enum Transcoder {
    /// UTF-8, where any byte that does not fit is Windows-1252, the superset of Latin-1. Files
    /// joined from several sources mix the two.
    Bytes,
    Utf16(encoding_rs::Decoder),
}

impl Transcoder {
    /// Whether `start` is enough for `detect`. A whole line must be: its sender may await a reply.
    pub fn can_detect(start: &[u8]) -> bool {
        start.len() >= SAMPLE || start.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    pub fn detect(start: &[u8]) -> Self {
        let sample = &start[..start.len().min(SAMPLE)];
        let little = is_utf16(sample, u16::from_le_bytes).then_some(UTF_16LE);
        let encoding = little.or(is_utf16(sample, u16::from_be_bytes).then_some(UTF_16BE));
        encoding.map(Encoding::new_decoder_with_bom_removal).map_or(Self::Bytes, Self::Utf16)
    }

    /// Appends the text of `bytes`, and returns how many it used. Unless these are the `last`, it
    /// may leave the start of a character.
    pub fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) -> usize {
        match self {
            Self::Bytes => decode_bytes(bytes, last, text),
            Self::Utf16(decoder) => {
                text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                decoder.decode_to_string(bytes, text, last).1
            }
        }
    }
}

/// A byte order mark is not proof enough: two stray bytes must not garble all that follows them.
fn is_utf16(sample: &[u8], unit: fn([u8; 2]) -> u16) -> bool {
    let units = || sample.as_chunks().0.iter().map(|&pair| unit(pair));
    let ascii = units().filter(|unit| matches!(unit, 9..127)).count();
    let mostly_ascii = ascii >= 2 && 4 * ascii > sample.len();
    let lines_agree = !sample.contains(&b'\n') || units().any(|unit| unit == u16::from(b'\n'));
    mostly_ascii || (units().next() == Some(0xfeff) && lines_agree)
}

fn decode_bytes(bytes: &[u8], last: bool, text: &mut String) -> usize {
    if let Ok(valid) = str::from_utf8(bytes) {
        text.push_str(valid);
        return bytes.len();
    }
    let mut used = 0;
    for chunk in bytes.utf8_chunks() {
        let stray = chunk.invalid();
        text.push_str(chunk.valid());
        used += chunk.valid().len();
        if !last && used + stray.len() == bytes.len() {
            break;
        }
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(stray).0);
        used += stray.len();
    }
    used
}
