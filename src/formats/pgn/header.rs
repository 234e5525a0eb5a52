//! A game's tags, as they are read.

use super::allowance::Allowance;
use super::error::Fault;
use super::tag;
use crate::support::text::excerpt;

/// A game's tags, and the lines of the two that can be wrong.
pub(super) struct Header {
    pub tags: Vec<(String, String)>,
    pub variant: Option<(String, u64)>,
    pub fen: Option<(String, u64)>,
    allowance: Allowance,
}

impl Header {
    pub fn new() -> Self {
        Self { tags: Vec::new(), variant: None, fen: None, allowance: Allowance::TAGS }
    }

    pub fn add(&mut self, text: &str, line: u64) -> Result<(), Box<Fault>> {
        self.allowance.spend()?;
        let malformed =
            || Fault::new(format!("'{}' is not a tag like [Name \"value\"]", excerpt(text)));
        let (name, value) = tag::parse(text).ok_or_else(malformed)?;
        let given = || {
            Some((value.trim().to_owned(), line)).filter(|(text, _)| !matches!(&**text, "" | "?"))
        };
        if name.eq_ignore_ascii_case("FEN") {
            self.fen = given();
        } else if name.eq_ignore_ascii_case("Variant") {
            self.variant = given();
        }
        self.tags.push((name, value));
        Ok(())
    }

    /// Whether the tag that `text` starts with belongs to the next game, since this one has it.
    /// Only a tag such as Annotator may come twice, and not as the first or after a blank line.
    pub fn is_followed_by(&self, text: &str, after_blank_line: bool) -> bool {
        let Some(name) = tag::name(text) else { return false };
        let earlier = self.tags.iter().position(|(known, _)| known == name);
        earlier.is_some_and(|index| index == 0 || after_blank_line || tag::is_unique(name))
            || (self.fen.is_some() && name.eq_ignore_ascii_case("FEN"))
    }
}
