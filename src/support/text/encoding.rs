//! Turns bytes into text, a chunk at a time.

use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// How much of the start of a text tells UTF-16 from the rest.
const SAMPLE: usize = 4096;
/// How much of a text, from its first word that is not UTF-8, decides its code page.
const CODE_PAGE_SAMPLE: usize = 1 << 20;
/// A longer word is decoded in parts.
const WORD_LIMIT: usize = 1024;

pub(super) enum Transcoder {
    /// UTF-8, but for the words that are not, which are in this code page once it is known. Files
    /// joined from several sources mix the two.
    Bytes(Option<&'static Encoding>),
    Utf16(encoding_rs::Decoder),
}

impl Transcoder {
    /// Whether `start` is enough for `detect`. A whole line must be: its sender may await a reply.
    pub fn can_detect(start: &[u8]) -> bool {
        start.len() >= SAMPLE || start.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    pub fn detect(start: &[u8], code_page: Option<&'static Encoding>) -> Self {
        let sample = &start[..start.len().min(SAMPLE)];
        let little = is_utf16(sample, u16::from_le_bytes).then_some(UTF_16LE);
        let utf16 = little.or(is_utf16(sample, u16::from_be_bytes).then_some(UTF_16BE));
        utf16
            .map(Encoding::new_decoder_with_bom_removal)
            .map_or(Self::Bytes(code_page), Self::Utf16)
    }

    /// What the text has turned out to be, if not UTF-8.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        match self {
            Self::Bytes(code_page) => *code_page,
            Self::Utf16(decoder) => Some(decoder.encoding()),
        }
    }

    /// Appends the text of `bytes`, and returns how many it used. Unless these are the `last`, it
    /// may leave some until it has seen more.
    pub fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) -> usize {
        match self {
            Self::Bytes(code_page) => decode_words(bytes, last, code_page, text),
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

fn decode_words(
    bytes: &[u8],
    last: bool,
    code_page: &mut Option<&'static Encoding>,
    text: &mut String,
) -> usize {
    let whole = if last { bytes } else { whole_words(bytes) };
    if let Ok(valid) = str::from_utf8(whole) {
        text.push_str(valid);
        return whole.len();
    }
    let mut used = 0;
    for word in whole.split_inclusive(ends_word) {
        match str::from_utf8(word) {
            Ok(valid) => text.push_str(valid),
            Err(_) if code_page.is_none() && !last && bytes.len() - used < CODE_PAGE_SAMPLE => {
                break;
            }
            Err(_) => {
                let code_page = code_page.get_or_insert_with(|| guess_code_page(&bytes[used..]));
                text.push_str(&code_page.decode_without_bom_handling(word).0);
            }
        }
        used += word.len();
    }
    used
}

/// Spaces, quotes and line ends are part of no longer character in any code page.
fn ends_word(byte: &u8) -> bool {
    *byte < b'0'
}

fn whole_words(bytes: &[u8]) -> &[u8] {
    let from_end = |is_cut: fn(&u8) -> bool| bytes.iter().rev().take(WORD_LIMIT).position(is_cut);
    let unfinished = match from_end(ends_word) {
        Some(length) => length,
        None if bytes.len() < WORD_LIMIT => bytes.len(),
        None => from_end(|byte| !matches!(byte, 0x80..0xc0)).map_or(0, |length| length + 1),
    };
    &bytes[..bytes.len() - unfinished]
}

fn guess_code_page(bytes: &[u8]) -> &'static Encoding {
    let words = bytes[..bytes.len().min(CODE_PAGE_SAMPLE)].split(ends_word);
    let letters = |word: &[u8]| {
        word.iter().filter(|byte| matches!(byte, b'A'..=b'Z' | b'a'..=b'z' | 128..)).count()
    };
    // A sign on its own, such as `±` or `½`, would pass for another code page's letter.
    let words: BTreeSet<_> =
        words.filter(|word| letters(word) > 1 && str::from_utf8(word).is_err()).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for word in &words {
        detector.feed(&[word, &b" "[..]].concat(), false);
    }
    // One name cannot tell the Latin code pages apart. This domain favours the Western one.
    detector.guess((words.len() < 2).then_some(b"fr"), Utf8Detection::Deny)
}
