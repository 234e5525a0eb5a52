//! What the file of an analysis holds. Changing a name here changes the format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::{Document, MoveReview, Node};
use crate::tools::hosting::record::{millis, now};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::secret::AnalysisId;
use crate::tools::hosting::store::Filed;

impl Filed for AnalysisId {
    const KIND: &str = "analysis";
    /// Version 1 was kept in the browser.
    const VERSION: &str = "2";
    const MISSING: Refusal = Refusal::NoSuchAnalysis;
    const UNREADABLE: fn(String) -> Refusal = Refusal::UnreadableAnalysis;
    type Start = Origin;
    type Record = Revision;
}

/// The first record. An analysis of version 1 reads as one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// In milliseconds since 1970.
    #[serde(default = "timestamp")]
    pub changed: u64,
    #[serde(flatten)]
    pub document: Document,
    /// What a review has said of the whole game. Only the page reads it.
    pub review: Option<Value>,
}

/// Each later record: all that one edit did. They are numbered from 1.
#[derive(Serialize, Deserialize)]
pub(crate) struct Revision {
    pub at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undoes: Option<usize>,
    pub changes: Vec<Change>,
}

/// Each names what it replaces, so that it can be undone. A node is its index, for ever.
#[derive(Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub(crate) enum Change {
    Add { node: usize, new: Box<Node> },
    Delete { node: usize },
    Restore { node: usize },
    Rank { node: usize, from: i64, to: i64 },
    Words { place: Place, from: Vec<String>, to: Vec<String> },
    Name { from: String, to: String },
    Review { summary: Value, verdicts: Vec<(usize, MoveReview)> },
}

impl Change {
    /// The move that it is about.
    pub fn node(&self) -> Option<usize> {
        match *self {
            Self::Add { node, .. }
            | Self::Delete { node }
            | Self::Restore { node }
            | Self::Rank { node, .. } => Some(node),
            Self::Words { place, .. } => place.node(),
            Self::Name { .. } | Self::Review { .. } => None,
        }
    }
}

/// Where comments stand.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    Start,
    Before(usize),
    After(usize),
}

impl Place {
    pub fn node(self) -> Option<usize> {
        match self {
            Self::Start => None,
            Self::Before(node) | Self::After(node) => Some(node),
        }
    }
}

pub(super) fn timestamp() -> u64 {
    millis(now())
}
