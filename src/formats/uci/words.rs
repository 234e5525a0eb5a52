//! The words of a UCI line.

use std::fmt;
use std::num::IntErrorKind;

/// How UCI writes an empty string.
pub(super) const EMPTY: &str = "<empty>";

/// A cursor over a line. Unlike `split_whitespace` it can hand back a stretch with its spacing.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self(line.trim_start_matches('\u{feff}'))
    }

    /// The next word, in lower case.
    pub fn keyword(&mut self) -> Option<String> {
        self.next().map(str::to_ascii_lowercase)
    }

    /// Takes the next word if it is `keyword`.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        self.next_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    /// Takes the next word if it is wanted.
    pub fn next_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.next().filter(|word| wanted(word)).inspect(|_| *self = ahead)
    }

    /// Takes the text up to the first of these keywords, or to the end.
    pub fn until(&mut self, keywords: &[&str]) -> &'a str {
        let start = self.0;
        while self.next_if(|word| !is_among(word, keywords)).is_some() {}
        start[..start.len() - self.0.len()].trim()
    }

    /// Takes all that is left.
    pub fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.0).trim()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_start();
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

pub(super) fn is_among(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// The words of `text`, one to a string.
pub(super) fn list(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// `text` with single spaces between its words.
pub(super) fn single_spaced(text: &str) -> String {
    list(text).join(" ")
}

/// The text that a string option's value stands for.
pub(super) fn string_value(text: &str) -> String {
    if text == EMPTY { String::new() } else { text.into() }
}

/// A whole number of any size, brought into the range of a `u64`.
pub(super) fn count(word: &str) -> Option<u64> {
    match word.parse::<i128>() {
        Ok(value) => Some(u64::try_from(value.max(0)).unwrap_or(u64::MAX)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(u64::MAX),
        Err(error) => (*error.kind() == IntErrorKind::NegOverflow).then_some(0),
    }
}

/// The nearest `u32`.
pub(super) fn narrow(value: u64) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}

/// Writes ` name value`, if there is a value.
pub(super) fn write_field(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

/// Writes ` name item item ...`, if there are items.
pub(super) fn write_list(f: &mut fmt::Formatter<'_>, name: &str, items: &[String]) -> fmt::Result {
    write_field(f, name, (!items.is_empty()).then(|| items.join(" ")))
}
