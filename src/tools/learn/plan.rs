//! How each round trains, given how much data there is.

use crate::tools::train::{Recipe, Shape};

/// About what a position takes in a data file.
pub(super) const BYTES_PER_POSITION: f64 = 4.6;
/// The fewest and the most positions that a round plays unless it is told otherwise.
const ROUND: (f64, f64) = (500e3, 50e6);
/// Fast games search this many times fewer nodes.
pub(super) const FAST_SAVING: u64 = 5;
/// The newest positions of the other games that finish a network.
pub(super) const FINISH_POSITIONS: f64 = 3e6;
/// With fewer there is no finish.
pub(super) const LEAST_FINISH_POSITIONS: f64 = 50e3;
/// The positions from which each hidden size and number of buckets is used.
const SHAPES: [(f64, usize, usize); 2] = [(30e6, 256, 8), (500e6, 384, 8)];
/// A round's training looks at no more positions than about this, or a fifth of the round's time.
const TRAINING_POSITIONS: f64 = 400e6;
/// What the search loses in speed for each hidden neuron.
const COST_PER_NEURON: f64 = 0.0004;

/// The positions of a round. It takes more to improve on a network the more that one has seen.
pub(super) fn round_size(prior: f64, round: usize) -> f64 {
    ((2.0 * prior).max(ROUND.0) * 1.4_f64.powf(round as f64 - 1.0)).min(ROUND.1)
}

/// The games of a test that takes about a tenth of its round.
pub(super) fn test_games(round_size: f64) -> u64 {
    (round_size / 4000.0).clamp(200.0, 3000.0) as u64
}

/// The newest positions to train on. Old games come from weaker networks, so past a few first
/// rounds the window grows more slowly than the data, by the power that KataGo found to work.
pub(super) fn window(first_round: f64, positions: f64) -> f64 {
    let whole = 6.0 * first_round;
    positions.min(whole * (positions / whole).powf(0.65))
}

/// The shape that this many positions can fill. A network never shrinks.
pub(super) fn shape(current: Shape, positions: f64) -> Shape {
    let affordable = SHAPES.iter().filter(|(least, ..)| positions >= *least);
    affordable.fold(current, |shape, &(_, hidden, buckets)| Shape {
        hidden: shape.hidden.max(hidden),
        buckets: shape.buckets.max(buckets),
        ..shape
    })
}

/// The share of each target that stays with a network which is worth `prior` positions.
pub(super) fn prior_share(prior: f64, positions: f64) -> f32 {
    (prior / (prior + positions).max(1.0)) as f32
}

/// A target that looks further ahead says more and is noisier, and more positions average that out.
pub(super) fn lambda(positions: f64) -> f32 {
    let plies_ahead = (5.0 * (positions / 30e6).sqrt()).clamp(5.0, 12.5);
    (1.0 - 1.0 / plies_ahead) as f32
}

pub(super) fn recipe(shape: Shape, positions: f64, prior_share: f32, seed: u64) -> Recipe {
    let epochs = (TRAINING_POSITIONS / positions).clamp(2.0, 6.0) as usize;
    // The more of the target is already known, the smaller the steps that it takes to learn it.
    let rate = 0.0015 * (1.0 - prior_share);
    Recipe { shape, epochs, batch: 4096, rate, huber: 1.0, seed }
}

/// Fast games are noisier, most of all through blunders, which the Huber loss plays down. Its bound
/// grows with the usual miss, and so with how far the target looks ahead.
pub(super) fn fast_recipe(
    shape: Shape,
    positions: f64,
    prior_share: f32,
    lambda: f32,
    seed: u64,
) -> Recipe {
    let huber = (0.016 / (1.0 - lambda)).clamp(0.08, 1.0);
    let usual = recipe(shape, positions, prior_share, seed);
    Recipe { epochs: usual.epochs / 2, rate: usual.rate / 2.0, huber, ..usual }
}

/// The bias is simple, so very small steps remove it. Larger ones would learn these games by heart.
pub(super) fn finishing_recipe(shape: Shape, seed: u64) -> Recipe {
    Recipe { shape, epochs: 1, batch: 4096, rate: 0.00003, huber: 1.0, seed }
}

/// The nodes that a wider network searches while the narrower one searches `nodes`.
pub(super) fn nodes_in_equal_time(nodes: u64, narrower: usize, wider: usize) -> u64 {
    let time = |hidden: usize| 1.0 + COST_PER_NEURON * hidden as f64;
    (nodes as f64 * time(narrower) / time(wider)).ceil() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_and_the_network_grow_with_the_data() {
        assert_eq!([window(2e7, 0.0), window(2e7, 1e8)], [0.0, 1e8]);
        assert!((4e8..6e8).contains(&window(2e7, 1e9)));
        let grown = |hidden, buckets, positions| {
            let shape = shape(Shape { inputs: 768, hidden, buckets }, positions);
            (shape.hidden, shape.buckets)
        };
        assert_eq!([1e6, 5e7, 6e8].map(|size| grown(128, 1, size)), [(128, 1), (256, 8), (384, 8)]);
        assert_eq!(grown(512, 2, 5e7), (512, 8));
    }

    #[test]
    fn the_target_looks_further_ahead_with_more_data() {
        let hundredths = |value: f32| (100.0 * value).round();
        let lambdas = [0.0, 3e7, 1.2e8, 1e10].map(lambda);
        assert_eq!(lambdas.map(hundredths), [80.0, 80.0, 90.0, 92.0]);
        let shape = Shape { inputs: 768, hidden: 256, buckets: 8 };
        let huber = |lambda| hundredths(fast_recipe(shape, 1e8, 0.0, lambda, 1).huber);
        assert_eq!([0.0, 0.8, 0.92, 1.0].map(huber), [8.0, 8.0, 20.0, 100.0]);
    }
}
