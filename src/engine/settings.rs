//! What the options have set that the search itself does not need.

use super::search::Strength;
use crate::formats::polyglot::Book;
use crate::rules::variant::{Variant, Variants};

pub(super) const DEFAULT_ELO: u32 = 1500;

pub(crate) struct Settings {
    pub variants: Variants,
    pub variant: Variant,
    pub chess960: bool,
    pub ponder: bool,
    pub show_wdl: bool,
    pub skill: Strength,
    pub elo: Option<Strength>,
    pub limit_strength: bool,
    pub book: Option<Book>,
    pub own_book: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            variants: Variants::default(),
            variant: Variant::Chess,
            chess960: false,
            ponder: false,
            show_wdl: false,
            skill: Strength::FULL,
            elo: Strength::elo(DEFAULT_ELO),
            limit_strength: false,
            book: None,
            own_book: false,
        }
    }
}

impl Settings {
    /// What the three options for that come to.
    pub fn strength(&self) -> Strength {
        self.elo.filter(|_| self.limit_strength).unwrap_or(self.skill)
    }

    pub fn rules(&self) -> Variant {
        match self.variant {
            Variant::Chess if self.chess960 => Variant::Chess960,
            _ => self.variant.clone(),
        }
    }
}
