//! The hidden layer's weights and the direct output's, as the search reads them and as a file has them.

use super::rows::Block;
use super::shape::Shape;
use crate::support::memory;

#[derive(Debug, PartialEq)]
pub(crate) struct Weights {
    /// Those of the pieces, the pawn pairs and the attack inputs, of which a position reads a few.
    /// They are bytes if the shape says so.
    pub(super) sparse: Vec<Block>,
    /// The biases and the output weights.
    pub(super) dense: Vec<Block>,
}

impl Weights {
    /// From numbers in the order of the file. One that must be a byte, and is too large, is clipped.
    #[cfg(feature = "cli")]
    pub fn new(shape: Shape, numbers: &[i16]) -> Self {
        let mut bytes = Vec::with_capacity(shape.weight_bytes());
        for (index, &number) in numbers.iter().enumerate() {
            if shape.has_bytes() && !shape.dense_weights().contains(&index) {
                bytes.push(number.clamp(i8::MIN.into(), i8::MAX.into()) as u8);
            } else {
                bytes.extend(number.to_le_bytes());
            }
        }
        Self::from_bytes(shape, &bytes)
    }

    /// The numbers, in the order of the file.
    #[cfg(feature = "cli")]
    pub fn numbers(&self, shape: Shape) -> Vec<i16> {
        let mut numbers = match shape.has_bytes() {
            true => {
                bytemuck::cast_slice::<_, i8>(&self.sparse).iter().map(|&it| it.into()).collect()
            }
            false => bytemuck::cast_slice(&self.sparse).to_vec(),
        };
        let start = shape.dense_weights().start;
        numbers.splice(start..start, self.dense.iter().flat_map(|block| block.0));
        numbers
    }

    /// It takes [`Shape::weight_bytes`] of them.
    pub(super) fn from_bytes(shape: Shape, bytes: &[u8]) -> Self {
        let (pieces, rest) = bytes.split_at(shape.dense_weights().start * shape.sparse_size());
        let (dense, extras) = rest.split_at(2 * shape.dense_weights().len());
        Self {
            sparse: blocks(&[pieces, extras], shape.has_bytes()),
            dense: blocks(&[dense], false),
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn to_bytes(&self, shape: Shape) -> Vec<u8> {
        let words = |blocks: &[Block]| {
            blocks.iter().flat_map(|it| it.0).flat_map(i16::to_le_bytes).collect()
        };
        let sparse: Vec<_> = if shape.has_bytes() {
            bytemuck::cast_slice(&self.sparse).to_vec()
        } else {
            words(&self.sparse)
        };
        let (pieces, extras) = sparse.split_at(shape.dense_weights().start * shape.sparse_size());
        [pieces, &words(&self.dense), extras].concat()
    }
}

fn blocks(parts: &[&[u8]], are_bytes: bool) -> Vec<Block> {
    let length = parts.iter().map(|part| part.len()).sum::<usize>() / size_of::<Block>();
    let mut blocks = memory::filled(length, Block::default());
    let mut room = bytemuck::cast_slice_mut(&mut blocks);
    for part in parts {
        room.split_off_mut(..part.len()).expect("there is room for all").copy_from_slice(part);
    }
    if !are_bytes {
        blocks.iter_mut().for_each(|block| block.0 = block.0.map(i16::from_le));
    }
    blocks
}
