//! How large each round is, what it trains on, and when it is tested.

/// About what a position takes in a data file.
pub(super) const BYTES_PER_POSITION: f64 = 4.6;
/// The fewest and the most positions that a round plays unless it is told otherwise.
const ROUND: (f64, f64) = (500e3, 30e6);
/// A position is trained on about this many times, in this many rounds.
const PASSES: f64 = 3.0;
/// The newest positions of the other games that finish a network.
pub(super) const FINISH_POSITIONS: f64 = 6e6;
/// With fewer there is no finish.
pub(super) const LEAST_FINISH_POSITIONS: f64 = 50e3;
/// The most rounds from one test to the next.
const TEST_INTERVAL: usize = 8;

/// The positions of a round. It takes more to improve on a network the more that one has seen.
pub(super) fn round_size(prior: f64, round: usize) -> f64 {
    ((2.0 * prior).max(ROUND.0) * 1.4_f64.powf(round as f64 - 1.0)).min(ROUND.1)
}

/// The newest positions to train on, after a round with this many new ones.
pub(super) fn window(new: f64) -> f64 {
    PASSES * new
}

/// While the window is not full, it is read more than once.
pub(super) fn epochs(new: f64, window: f64) -> usize {
    (PASSES * new / window).round().clamp(1.0, PASSES) as usize
}

/// The nodes of a move in the fast games.
pub(super) fn fast_nodes(slow_nodes: u64) -> u64 {
    slow_nodes.div_ceil(5)
}

/// A test teaches nothing, so it is rare once the rounds gain little.
pub(super) fn has_test(round: usize) -> bool {
    round.is_power_of_two() || round.is_multiple_of(TEST_INTERVAL)
}

/// The games of a test that takes about a twentieth as long as searching `nodes_played` did.
pub(super) fn test_games(nodes_played: f64, nodes_a_move: u64) -> u64 {
    const PLIES: f64 = 120.0;
    (nodes_played / 20.0 / (PLIES * nodes_a_move as f64)).clamp(20.0, 1000.0) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_trains_on_about_three_times_its_new_positions() {
        assert_eq!([1e8, 2e8, 3e8, 9e8].map(|window| epochs(1e8, window)), [3, 2, 1, 1]);
    }

    #[test]
    fn fast_games_get_a_fifth_of_the_nodes_and_at_least_one() {
        assert_eq!([1, 250, 2500].map(fast_nodes), [1, 50, 500]);
    }

    #[test]
    fn tests_become_rare() {
        let tested: Vec<_> = (1..30).filter(|&round| has_test(round)).collect();
        assert_eq!(tested, [1, 2, 4, 8, 16, 24]);
        assert_eq!([1e6, 1.8e10, 1e12].map(|nodes| test_games(nodes, 30_000)), [20, 250, 1000]);
    }
}
