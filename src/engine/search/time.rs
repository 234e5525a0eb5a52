//! How long to think.

use std::num::NonZeroU64;
use std::time::Duration;

use super::limits::TimeLeft;
use super::parameters::{time_hard_share, time_increment_share, time_late_share};
use super::shared::{PonderHit, Task};
use crate::rules::position::Position;
use crate::support::host::Instant;

/// How the last iteration went, which says how hard the position is.
pub(super) struct Progress {
    /// The best move's share of all nodes.
    pub effort: f64,
    /// The iterations for which it has stayed best.
    pub stability: u32,
    /// How far the score has just fallen.
    pub drop: i32,
    /// How far it has fallen since our last move.
    pub drop_since_last_move: i32,
    pub is_forced: bool,
}

pub(in crate::engine) struct Timer<'a> {
    started: Instant,
    /// If time is counted in nodes: how many make a millisecond, and how many have been searched.
    node_rate: Option<NonZeroU64>,
    nodes: u64,
    /// While pondering, the flag that says that the opponent has played the expected move.
    ponder_hit: Option<&'a PonderHit>,
    /// How much of the search went by before our clock began to run.
    pondered: Duration,
    /// No iteration starts after about this long.
    soft: Option<Duration>,
    /// The search is abandoned after this long.
    hard: Option<Duration>,
}

#[derive(Clone, Copy)]
pub(in crate::engine) struct Timekeeping {
    /// Kept in hand for each move to reach the clock.
    pub overhead: Duration,
    /// Counts this many nodes as a millisecond, so that timed games repeat on any machine.
    pub node_rate: Option<NonZeroU64>,
}

pub(in crate::engine) fn time_of(nodes: u64, rate: NonZeroU64) -> Duration {
    Duration::from_micros(nodes.saturating_mul(1000) / rate)
}

impl<'a> Timer<'a> {
    pub fn new(
        started: Instant,
        task: Task<'a>,
        clock: Option<TimeLeft>,
        keeping: Timekeeping,
    ) -> Self {
        let (Task { limits, ponder_hit, .. }, number) = (task, task.position.fullmove_number());
        let (soft, hard) = clock.map(|clock| allot(clock, number, keeping.overhead)).unzip();
        let (hard, node_rate) = (hard.into_iter().chain(limits.movetime).min(), keeping.node_rate);
        Self { started, node_rate, nodes: 0, ponder_hit, pondered: Duration::ZERO, soft, hard }
    }

    fn elapsed(&self) -> Duration {
        self.node_rate.map_or_else(|| self.started.elapsed(), |rate| time_of(self.nodes, rate))
    }

    pub fn is_pondering(&mut self) -> bool {
        if self.ponder_hit.take_if(|hit| hit.has_come()).is_some() {
            self.pondered = self.elapsed();
        }
        self.ponder_hit.is_some()
    }

    pub fn must_stop(&mut self, nodes: u64) -> bool {
        self.nodes = nodes;
        !self.is_pondering() && self.hard.is_some_and(|hard| self.elapsed() - self.pondered >= hard)
    }

    /// Whether another iteration would cost more than it is likely to bring.
    pub(super) fn has_thought_enough(&mut self, progress: &Progress) -> bool {
        let Some(soft) = self.soft.filter(|_| !self.is_pondering()) else { return false };
        let contested = 2.15 - 1.5 * progress.effort;
        let unsettled = 1.25 - 0.05 * f64::from(progress.stability.min(8));
        let drop = progress.drop.clamp(-10, 50) + progress.drop_since_last_move.clamp(-20, 60);
        let worrying = (1.0 + f64::from(drop) / 160.0).min(1.5);
        let scale = if progress.is_forced { 0.0 } else { contested * unsettled * worrying };
        self.elapsed().as_secs_f64() >= soft.as_secs_f64() * scale
    }
}

/// The soft and hard limits.
fn allot(clock: TimeLeft, move_number: u32, overhead: Duration) -> (Duration, Duration) {
    let usable = usable_time(clock, overhead);
    // The later in the game, the fewer moves the clock has still to last for.
    let lateness = 1.0 - 0.7 * (-0.045 * f64::from(move_number)).exp();
    let share = (f64::from(time_late_share()) * lateness) as i32;
    let (soft_share, hard_share) = match clock.moves_to_go {
        Some(moves) => {
            let share = 750 / (moves.min(30) as i32 + 2);
            (share, (4 * share).min(500))
        }
        // With no increment, what is left must last however long the game goes on.
        None if clock.increment.is_zero() => (share.min(25), 110),
        None => (share, time_hard_share()),
    };
    // The increment comes only after the move. Spending less of it on a low clock keeps a cushion.
    let gained = thousandths(clock.increment, time_increment_share()).min(usable / 15);
    (thousandths(usable, soft_share) + gained, thousandths(usable, hard_share) + gained)
}

/// The clock, less the overhead of this move and of later ones, and a reserve against a busy machine.
fn usable_time(clock: TimeLeft, overhead: Duration) -> Duration {
    const RESERVED_MOVES: u32 = 8;
    const EXPECTED_MOVES: u32 = 40;
    let available = clock.remaining.saturating_sub(overhead);
    let later_moves = clock.moves_to_go.map_or(EXPECTED_MOVES, |moves| moves.min(EXPECTED_MOVES));
    let later_overhead = overhead.saturating_sub(clock.increment) * later_moves;
    let reserve = overhead * RESERVED_MOVES + later_overhead;
    available.saturating_sub(reserve).max(available / RESERVED_MOVES)
}

fn thousandths(time: Duration, share: i32) -> Duration {
    time / 1000 * share as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_ever_spent_to_the_overhead() {
        let times = [0, 1, 10, 11, 500, 60_000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(10);
        for (remaining, increment) in
            times.into_iter().flat_map(|time| times.map(|other| (time, other)))
        {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                let clock = TimeLeft { remaining, increment, moves_to_go };
                let (soft, hard) = allot(clock, moves_to_go.unwrap_or(90), overhead);
                assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
                assert_eq!(soft.is_zero(), remaining <= overhead);
            }
        }
    }

    #[test]
    fn without_an_increment_the_clock_pays_the_overhead_of_forty_moves() {
        let overhead = Duration::from_millis(10);
        for base in [500, 600, 1000, 60_000].map(Duration::from_millis) {
            let mut clock =
                TimeLeft { remaining: base, increment: Duration::ZERO, moves_to_go: None };
            for number in 1..=40 {
                // The last iteration runs on past the soft limit.
                let spent = 2 * allot(clock, number, overhead).0 + overhead;
                assert!(spent < clock.remaining, "{base:?} runs out at move {number}");
                clock.remaining -= spent;
            }
        }
    }
}
