//! When a search must end.

use std::time::Duration;

use crate::formats::uci::Go;
use crate::rules::board::{Color, Move};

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
    pub clock: Option<TimeLeft>,
    /// Start no new iteration after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
}

/// One side's clock at the start of its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLeft {
    /// What the clock shows.
    pub remaining: Duration,
    /// What it gains after each move.
    pub increment: Duration,
    /// The moves until more time is added, if that ever happens.
    pub moves_to_go: Option<u32>,
}

impl TimeLeft {
    /// What remains after a move that took this long, unless a new period of unknown length begins.
    pub(crate) fn after(self, spent: Duration) -> Option<Duration> {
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

    /// Search for a fitting share of a clock.
    pub fn clock(remaining: Duration, increment: Duration) -> Self {
        Self {
            clock: Some(TimeLeft { remaining, increment, moves_to_go: None }),
            ..Self::default()
        }
    }

    /// The limits for the side to move, without `search_moves`, which need a position.
    pub(crate) fn of_go(go: &Go, mover: Color) -> Self {
        let Go { depth, nodes, mate, movetime, moves_to_go, .. } = *go;
        let increment = go.increment[mover.index()].unwrap_or_default();
        let clock =
            go.time[mover.index()].map(|remaining| TimeLeft { remaining, increment, moves_to_go });
        Self { depth, nodes, mate, movetime, clock, ..Self::default() }
    }

    /// The `go` that asks another engine for these limits, moves aside.
    pub(crate) fn to_go(&self) -> Go {
        // Many engines take zero for "no limit".
        let positive = |time: Duration| time.max(Duration::from_millis(1));
        Go {
            depth: self.depth.map(|depth| depth.max(1)),
            nodes: self.nodes.map(|nodes| nodes.max(1)),
            mate: self.mate,
            movetime: self.movetime.map(positive),
            time: [self.clock.map(|clock| positive(clock.remaining)); 2],
            increment: [self.clock.map(|clock| clock.increment).filter(|time| !time.is_zero()); 2],
            moves_to_go: self.clock.and_then(|clock| clock.moves_to_go),
            ..Go::default()
        }
    }

    /// Whether the search is sure to end by itself.
    pub(crate) fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.or(self.soft_nodes).is_some()
            || self.movetime.is_some()
            || self.clock.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::uci::Command;

    #[test]
    fn only_the_movers_clock_counts() {
        let Ok(Some(Command::Go(go))) = Command::parse("go wtime 100 winc 5 binc 9 movestogo 3")
        else {
            panic!()
        };
        let clock = Limits::of_go(&go, Color::White).clock.unwrap();
        assert_eq!((clock.remaining.as_millis(), clock.increment.as_millis()), (100, 5));
        assert_eq!(clock.moves_to_go, Some(3));
        assert_eq!(Limits::of_go(&go, Color::Black).clock, None);
    }
}
