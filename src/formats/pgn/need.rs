//! How much of a game its reader's user needs.

use super::record::Record;
use crate::support::text::REPLACEMENT;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Everything,
    /// No text, so the code page does not matter.
    Moves,
    /// The players' names and the result.
    Outcome,
}

impl Need {
    /// Whether something is missing from a game in which some bytes did not decode.
    pub fn lacks_text(self, record: &Record) -> bool {
        let is_spoiled = |name| record.tag(name).is_some_and(|value| value.contains(REPLACEMENT));
        match self {
            Self::Everything => true,
            Self::Moves => false,
            Self::Outcome => is_spoiled("White") || is_spoiled("Black"),
        }
    }
}
