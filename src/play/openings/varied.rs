//! Random openings, so that no two games are alike.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::engine::Searcher;
use crate::engine::search::{Limits, Task};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;

/// An opening that is further from level than this teaches little.
const LARGEST_LEAD: i32 = 500;
/// Some starts have no level continuation.
const ATTEMPTS: usize = 100;

/// Random moves that leave both sides a game.
pub(crate) struct RandomMoves {
    pub plies: RangeInclusive<u32>,
    /// The search that judges where they lead.
    pub nodes: u64,
}

impl RandomMoves {
    pub const OPENING: Self = Self { plies: 8..=9, nodes: 1000 };

    /// The position after them, or `start` if none is level enough.
    pub fn play(
        &self,
        start: &AnyPosition,
        searcher: &mut Searcher,
        rng: &mut impl RngExt,
    ) -> AnyPosition {
        (0..ATTEMPTS)
            .filter_map(|_| self.attempt(start, rng))
            .find(|position| self.is_playable(position, searcher))
            .unwrap_or_else(|| start.clone())
    }

    fn attempt(&self, start: &AnyPosition, rng: &mut impl RngExt) -> Option<AnyPosition> {
        let mut position = start.clone();
        for _ in 0..rng.random_range(self.plies.clone()) {
            position.make(*position.legal_moves().choose(rng)?);
        }
        Some(position)
    }

    pub fn is_playable(&self, position: &AnyPosition, searcher: &mut Searcher) -> bool {
        let (limits, cancel) = (&Limits::nodes(self.nodes), &Cancel::new());
        let task = Task::new(position, limits, cancel);
        let line = searcher.best_line(task);
        !line.moves.is_empty() && line.value.0.abs() <= LARGEST_LEAD
    }
}
