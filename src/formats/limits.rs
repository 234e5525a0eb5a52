//! When a search must end.

use std::time::Duration;

use crate::rules::board::Move;

/// What ends a search: the first limit reached. With none, it runs until it is cancelled.
///
/// ```
/// use std::time::Duration;
/// use tabiya::Limits;
///
/// let mut limits = Limits::depth(12);
/// limits.movetime = Some(Duration::from_millis(100));
/// assert_ne!(limits, Limits::nodes(5000));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// The time to think.
    pub movetime: Option<Duration>,
    /// Stop on finding a mate in this many moves or fewer.
    pub mate: Option<u32>,
    /// Choose among these moves only, unless there are none.
    pub moves: Vec<Move>,
    /// The mover's clock, of which the search takes a share.
    pub(crate) clock: Option<TimeLeft>,
    /// Start no new iteration after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
}

/// One side's clock at the start of its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeLeft {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

impl TimeLeft {
    /// What remains after a move that took this long, unless a new period of unknown length begins.
    pub fn after(self, spent: Duration) -> Option<Duration> {
        let left = self.remaining.saturating_sub(spent).saturating_add(self.increment);
        (self.moves_to_go != Some(1)).then_some(left)
    }
}

impl Limits {
    /// Search to a depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Search a number of positions.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Search for a time.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// Whether the search is sure to end by itself.
    pub(crate) fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.or(self.soft_nodes).is_some()
            || self.movetime.is_some()
            || self.clock.is_some()
    }
}
