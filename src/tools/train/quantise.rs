//! From floating point to the integer network, and back.

use rand::RngExt;

use super::model::{Block, Model, Table, pair_width};
use crate::engine::eval::attack_inputs::{self, ATTACK_INPUTS};
use crate::engine::eval::features::PAIR_OF_PLANES;
use crate::engine::eval::network::{HIDDEN_SCALE, Head, OUTPUT_SCALE};
use crate::engine::eval::pawn_pairs::{PAIR_WIDTH, PAWN_PAIRS};
use crate::engine::eval::rows::LANES;
use crate::engine::eval::second_layer::{
    GROUP, GroupWeights, PRODUCT_DIVISOR, SECOND_NEURONS, SECOND_WEIGHT_LIMIT, SecondLayer,
};
use crate::engine::eval::{Extras, FeatureSet, Network, NetworkError, Shape, WdlModel, Weights};

/// The product that a byte of 1 stands for.
const PRODUCT_UNIT: f32 = PRODUCT_DIVISOR as f32 / (HIDDEN_SCALE * HIDDEN_SCALE) as f32;
const BIAS_SCALE: f32 = (HIDDEN_SCALE * OUTPUT_SCALE) as f32;

impl Model {
    pub fn quantise(&self, features: FeatureSet, wdl: WdlModel) -> Result<Network, NetworkError> {
        let (shape, mut weights) = (self.shape, Vec::new());
        let mut push = |block: &Block, scale: f32| {
            weights.extend(block.0.map(|it| (it * scale).round() as i16))
        };
        for row in 0..shape.rows() {
            for index in 0..shape.width() {
                push(&self.table(Table::Column(index))[row], scale_of(shape, row));
            }
        }
        for pair in (0..PAWN_PAIRS).filter(|_| shape.extras == Extras::Standard) {
            for index in 0..PAIR_WIDTH {
                let block =
                    (index < shape.width()).then(|| self.table(Table::PawnPairs(index))[pair]);
                push(&block.unwrap_or_default(), HIDDEN_SCALE as f32);
            }
        }
        self.table(Table::Attacks).iter().for_each(|block| push(block, HIDDEN_SCALE as f32));
        let bias = |bucket| (self.tail(bucket).output_bias * BIAS_SCALE).round() as i32;
        let head = Head {
            biases: (0..shape.buckets).map(bias).collect(),
            second_layers: (0..shape.buckets).map(|bucket| self.second_layer(bucket)).collect(),
        };
        Network::new(features, shape, Weights::new(shape, &weights), head, wdl)
    }

    pub fn round_output_weights(&mut self) {
        let (shape, scale) = (self.shape, OUTPUT_SCALE as f32);
        for index in 0..shape.width() {
            for block in &mut self.table_mut(Table::Column(index))[shape.inputs + 1..] {
                block.0 = block.0.map(|weight| (weight * scale).round() / scale);
            }
        }
    }

    /// Each neuron has its own scale, at which its largest weight just fits.
    fn second_layer(&self, bucket: usize) -> SecondLayer {
        let (floats, tail) = (self.products(bucket), self.tail(bucket));
        let steps: [f32; SECOND_NEURONS] = std::array::from_fn(|neuron| {
            let largest = floats.iter().fold(1e-6, |most, row| row[neuron].abs().max(most));
            largest / f32::from(SECOND_WEIGHT_LIMIT)
        });
        let group = |group: usize| {
            GroupWeights(std::array::from_fn(|neuron| {
                let float = |place| floats[product_at(GROUP * group + place)][neuron];
                std::array::from_fn(|place| (float(place) / steps[neuron]).round() as i8)
            }))
        };
        SecondLayer {
            weights: (0..floats.len() / GROUP).map(group).collect(),
            numbers: [
                steps.map(|step| step * PRODUCT_UNIT),
                tail.biases,
                tail.linear,
                tail.squared,
            ],
        }
    }

    /// Takes over a network that is no wider. Neurons beyond its own start with no say. The network
    /// for chess may start one for a variant, whose further inputs stay as they are.
    pub fn adopt(&mut self, network: &Network) {
        let (shape, old) = (self.shape, network.shape);
        let numbers = network.weights.numbers(old);
        let (blocks, _) = numbers.as_chunks::<LANES>();
        let float = |block: usize, scale: f32| Block(blocks[block].map(|it| f32::from(it) / scale));
        // A last block that was paired with itself gets a twin, so that their product stays.
        let has_twin = !network.head().second_layers.is_empty() && old.width().is_multiple_of(2);
        for index in 0..shape.width() {
            let source = if has_twin && index == old.width() { index - 1 } else { index };
            if index < pair_width(shape) && source < pair_width(old) {
                for (pair, block) in self.table_mut(Table::PawnPairs(index)).iter_mut().enumerate()
                {
                    *block = float(
                        old.rows() * old.width() + pair * PAIR_WIDTH + source,
                        HIDDEN_SCALE as f32,
                    );
                }
            }
            for (row, block) in self.table_mut(Table::Column(index)).iter_mut().enumerate() {
                match old_row(shape, network, row) {
                    _ if row > shape.inputs && index >= old.width() => block.0.fill(0.0),
                    Some(from) if source < old.width() => {
                        *block = float(from * old.width() + source, scale_of(shape, row));
                    }
                    _ => {}
                }
            }
        }
        if shape.extras != Extras::None && old.extras != Extras::None {
            let inputs =
                attack_inputs::meanings().flat_map(|it| [Some(it.input), it.twin]).flatten();
            for row in inputs.flat_map(|input| [2 * input, 2 * input + 1]) {
                self.table_mut(Table::Attacks)[row] =
                    float(blocks.len() - 2 * ATTACK_INPUTS + row, HIDDEN_SCALE as f32);
            }
        }
        for bucket in 0..shape.buckets {
            self.adopt_head(bucket, network.head(), bucket * old.buckets / shape.buckets);
        }
    }

    /// Moves each input's weight to a random value that rounds to the same integer. From the integer
    /// itself, every change of under half a step would be lost to rounding, and most of a finish with them.
    pub fn dither(&mut self, rng: &mut impl RngExt) {
        let (shape, reach) = (self.shape, 0.499 / HIDDEN_SCALE as f32);
        for table in Table::all(shape) {
            let rows = match table {
                Table::Column(_) => shape.inputs + 1,
                Table::PawnPairs(_) | Table::Attacks => usize::MAX,
                Table::Products | Table::Tails => 0,
            };
            let weights = self.table_mut(table).iter_mut().take(rows).flat_map(|it| &mut it.0);
            weights.for_each(|weight| *weight += rng.random_range(-reach..reach));
        }
    }

    fn adopt_head(&mut self, bucket: usize, head: &Head, old_bucket: usize) {
        let tail = self.tail_mut(bucket);
        tail.output_bias = head.biases[old_bucket] as f32 / BIAS_SCALE;
        let Some(SecondLayer { weights, numbers }) = head.second_layers.get(old_bucket) else {
            return;
        };
        let scales;
        [scales, tail.biases, tail.linear, tail.squared] = *numbers;
        let floats = self.products_mut(bucket);
        floats.fill([0.0; SECOND_NEURONS]);
        for byte in 0..GROUP * weights.len() {
            let integer = |neuron: usize| f32::from(weights[byte / GROUP].0[neuron][byte % GROUP]);
            floats[product_at(byte)] =
                std::array::from_fn(|neuron| integer(neuron) * scales[neuron] / PRODUCT_UNIT);
        }
    }
}

/// The row of an earlier network that a row starts from.
fn old_row(shape: Shape, network: &Network, row: usize) -> Option<usize> {
    let (old, pieces) = (network.shape, network.features.kinds * PAIR_OF_PLANES);
    match row.checked_sub(shape.inputs + 1) {
        Some(output) => {
            Some(old.inputs + 1 + 2 * (output / 2 * old.buckets / shape.buckets) + output % 2)
        }
        None if row == shape.inputs => Some(old.inputs),
        None if old.inputs == shape.inputs => Some(row),
        None if shape.extras == Extras::Standard => Some(row % pieces),
        None => (row < pieces).then_some(row),
    }
}

fn scale_of(shape: Shape, row: usize) -> f32 {
    (if row > shape.inputs { OUTPUT_SCALE } else { HIDDEN_SCALE }) as f32
}

/// Which of the model's products a byte of the second layer's input is. There the views alternate.
fn product_at(byte: usize) -> usize {
    let (pair, lane, view) = (byte / (2 * LANES), byte / 2 % LANES, byte % 2);
    (2 * pair + view) * LANES + lane
}
