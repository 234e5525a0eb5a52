//! A game's tags, as they are read.

use super::builder::Builder;
use super::draft::Allowance;
use super::error::Fault;
use super::tag::{self, Tags};
use super::word;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::text::excerpt;

/// A game's tags, and the lines of the two that can be wrong.
pub(super) struct Header {
    pub tags: Tags,
    pub variant: Option<(String, u64)>,
    pub fen: Option<(String, u64)>,
    allowance: Allowance,
}

impl Header {
    pub fn new() -> Self {
        Self { tags: Tags::roomy(), variant: None, fen: None, allowance: Allowance::TAGS }
    }

    pub fn add(&mut self, text: &str, line: u64) -> Result<(), Box<Fault>> {
        self.allowance.spend()?;
        let malformed =
            || Fault::new(format!("'{}' is not a tag like [Name \"value\"]", excerpt(text)));
        let (name, value) = tag::parse(text).ok_or_else(malformed)?;
        let given = || tag::is_given(&value).then(|| (value.trim().to_owned(), line));
        if name.eq_ignore_ascii_case("FEN") {
            self.fen = given();
        } else if name.eq_ignore_ascii_case("Variant") {
            self.variant = given();
        }
        self.tags.push(name, &value);
        Ok(())
    }

    pub fn is_double_forfeit(&self) -> bool {
        self.tags.get("Result").is_some_and(word::is_double_forfeit)
    }

    /// The game before its first move. `usual` has the rules of one that names none, and their start.
    pub fn set_up(
        mut self,
        variants: &Variants,
        (usual, usual_start): &(Variant, AnyPosition),
    ) -> Result<Builder, Box<Fault>> {
        if self.variant.is_none() && !matches!(usual, Variant::Chess) {
            // Written out, the game must say by itself what it is.
            self.tags.remove("Variant");
            self.tags.push("Variant", usual.name());
        }
        let fault = |line, cause| Box::new(Fault { line, ..Fault::new(cause) });
        let named = self.variant.map(|(name, line)| {
            variants.of_tag(&name).map_err(|error| fault(line, error.to_string()))
        });
        let start = match (named.transpose()?, self.fen) {
            (None, None) => usual_start.clone(),
            (Some(variant), None) => variant.start(),
            (named, Some((fen, line))) => {
                let start = named.as_ref().unwrap_or(usual).infer(&fen);
                start.map_err(|error| fault(line, error.to_string()))?
            }
        };
        Ok(Builder::new(self.tags, start))
    }

    /// Whether the tag that `text` starts with belongs to the next game, since this one has it.
    /// Only a tag such as Annotator may come twice, and not as the first or after a blank line.
    pub fn is_followed_by(&self, text: &str, after_blank_line: bool) -> bool {
        let Some(name) = tag::name(text) else { return false };
        let earlier = self.tags.position(|known| known == name.as_bytes());
        earlier.is_some_and(|index| index == 0 || after_blank_line || tag::is_unique(name))
            || (self.fen.is_some() && name.eq_ignore_ascii_case("FEN"))
    }
}
