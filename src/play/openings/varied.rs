//! Random openings, so that no two games are alike.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::engine::search::{Searcher, Task};
use crate::formats::limits::Limits;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;

/// An opening that is further from level than this teaches little.
const LARGEST_LEAD: i32 = 500;
/// Some starts have no level continuation.
const ATTEMPTS: usize = 100;

/// The position after eight or nine random moves that leave both sides a game.
pub(crate) fn varied_opening(
    start: &AnyPosition,
    searcher: &mut Searcher,
    rng: &mut impl RngExt,
) -> AnyPosition {
    let (limits, cancel) = (&Limits::nodes(1000), &Cancel::new());
    let mut is_playable = |position: &AnyPosition| {
        let line = searcher.best_line(Task {
            position,
            earlier_keys: &[],
            limits,
            cancel,
            ponder_hit: None,
        });
        !line.moves.is_empty() && line.value.0.abs() <= LARGEST_LEAD
    };
    (0..ATTEMPTS)
        .filter_map(|_| wander(start, rng))
        .find(&mut is_playable)
        .unwrap_or_else(|| start.clone())
}

fn wander(start: &AnyPosition, rng: &mut impl RngExt) -> Option<AnyPosition> {
    let mut position = start.clone();
    for _ in 0..rng.random_range(8..=9) {
        position.make(*position.legal_moves().choose(rng)?);
    }
    Some(position)
}
