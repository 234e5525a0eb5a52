//! How each round trains, given how much data there is.

use crate::tools::train::{Recipe, Shape};

/// About what a position takes in a data file.
pub(super) const BYTES_PER_POSITION: f64 = 4.6;
/// Up to this many positions, the window holds them all.
const FULL_WINDOW: f64 = 150e6;
/// The positions from which each shape beats the one before it.
const SHAPES: [(f64, Shape); 2] =
    [(15e6, Shape { hidden: 256, buckets: 1 }), (250e6, Shape { hidden: 384, buckets: 8 })];
/// A round's training looks at about this many positions, which takes a fifth of the round's time.
const TRAINING_POSITIONS: f64 = 400e6;
/// What the search loses in speed for each hidden neuron.
const COST_PER_NEURON: f64 = 0.0007;

/// The newest positions to train on. Old games come from weaker networks, so the window grows more
/// slowly than the data, by the power that KataGo found to work.
pub(super) fn window(positions: f64) -> f64 {
    positions.min(FULL_WINDOW * (positions / FULL_WINDOW).powf(0.65))
}

/// The shape that this many positions can fill. A network never shrinks.
pub(super) fn shape(current: Shape, positions: f64) -> Shape {
    let affordable = SHAPES.iter().filter(|(least, _)| positions >= *least);
    affordable.fold(current, |shape, (_, other)| Shape {
        hidden: shape.hidden.max(other.hidden),
        buckets: shape.buckets.max(other.buckets),
    })
}

/// The share of each target that stays with a network which is worth `prior` positions.
pub(super) fn prior_share(prior: f64, positions: f64) -> f32 {
    (prior / (prior + positions).max(1.0)) as f32
}

pub(super) fn recipe(shape: Shape, positions: f64, seed: u64) -> Recipe {
    let epochs = (TRAINING_POSITIONS / positions).clamp(2.0, 6.0) as usize;
    // Every step adds noise that later ones must remove, and few positions allow few steps.
    let rate = 0.0015 * (positions / 50e6).min(1.0).sqrt() as f32;
    Recipe { shape, epochs, batch: 4096, rate, seed }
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
        assert_eq!([window(0.0), window(1e8)], [0.0, 1e8]);
        assert!((4e8..6e8).contains(&window(1e9)));
        let grown = |hidden, buckets, positions| {
            let shape = shape(Shape { hidden, buckets }, positions);
            (shape.hidden, shape.buckets)
        };
        assert_eq!([1e6, 5e7, 3e8].map(|size| grown(128, 1, size)), [(128, 1), (256, 1), (384, 8)]);
        assert_eq!(grown(512, 2, 5e7), (512, 2));
    }
}
