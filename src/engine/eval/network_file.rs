//! The network file, and the checks that make any accepted network safe to run.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::features::{Extras, FeatureSet};
use super::network::{HIDDEN_SCALE, Head, Network};
use super::second_layer::{GroupWeights, SecondLayer};
use super::shape::Shape;
use super::wdl::WdlModel;
use super::weights::Weights;
use crate::rules::board::Kind;

const MAGIC: &[u8; 8] = b"TABIYANN";
/// Version 1 is for chess, 2 for a variant, and 3 for chess with every attack input. Version 4 is
/// for either, and has a second layer.
const VERSION: u32 = 4;
/// More than the largest network takes.
const MAX_BYTES: u64 = 32 << 20;

/// Why a network was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("it is not a Tabiya network")]
    NotANetwork,
    /// The file is of a format version that this release does not know.
    #[error("it has format version {0}, and this program reads up to version {VERSION}")]
    Version(u32),
    /// The file is damaged, as described.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl Network {
    pub fn new(
        features: FeatureSet,
        shape: Shape,
        weights: Weights,
        head: Head,
        wdl: WdlModel,
    ) -> Result<Self, NetworkError> {
        let is_possible = head.biases.len() == shape.buckets
            && head.second_layers.iter().all(|layer| layer.is_sound(shape.width()))
            && wdl.is_usable();
        if !is_possible {
            return Err(NetworkError::Damaged("its layers or its score model are impossible"));
        }
        let network = Self { features, shape, weights, head, wdl, experience: None };
        if network.can_overflow() {
            return Err(NetworkError::Damaged(
                "its weights are so large that a sum could overflow",
            ));
        }
        Ok(network)
    }

    /// The network in a file, or none for the path `none`.
    pub fn choose(path: &Path) -> Result<Option<Arc<Self>>, NetworkError> {
        (path != "none").then(|| Self::load(path).map(Arc::new)).transpose()
    }

    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe or a terminal could block for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut fields = Fields(bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?);
        let [version, hidden, buckets] = fields.words()?;
        let [even_when_full, even_when_empty, spread] = fields.words()?.map(f32::from_bits);
        let (features, extras) = match version {
            1 => (FeatureSet::CHESS, Extras::None),
            3 => (FeatureSet::CHESS, Extras::AllAttacks),
            2 | 4 => fields.features().map(|features| (features.clone(), features.extras()))?,
            version => return Err(NetworkError::Version(version)),
        };
        let shape = Shape::new(&features, extras, hidden as usize, buckets as usize)
            .map_err(|_| NetworkError::Damaged("its shape is impossible"))?;
        let experience =
            (version == 4).then(|| fields.array().map(u64::from_le_bytes)).transpose()?;
        let weights = fields.take(shape.weight_bytes())?;
        let head = fields.head(shape, version == 4)?;
        let content = &bytes[..bytes.len() - fields.0.len()];
        if fields.0 != crc32fast::hash(content).to_le_bytes() {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let wdl = WdlModel { even_when_full, even_when_empty, spread, scale: features.scale() };
        let weights = Weights::from_bytes(shape, weights);
        Ok(Self { experience, ..Self::new(features, shape, weights, head, wdl)? })
    }

    #[cfg(feature = "cli")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let WdlModel { even_when_full, even_when_empty, spread, .. } = self.wdl;
        let (FeatureSet { variant, kinds, flips, mirrors }, shape) = (&self.features, self.shape);
        let version = match (shape.extras, variant) {
            _ if !self.head.second_layers.is_empty() => 4,
            (Extras::None, None) => 1,
            (Extras::None, Some(_)) => 2,
            _ => 3,
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [version, shape.hidden as u32, shape.buckets as u32].map(u32::to_le_bytes).concat(),
        );
        bytes.extend([even_when_full, even_when_empty, spread].map(f32::to_le_bytes).concat());
        if let 2 | 4 = version {
            bytes.extend([*kinds as u8, u8::from(*flips), u8::from(*mirrors)]);
            bytes.extend(variant.as_deref().unwrap_or("").bytes().chain([0]));
        }
        if version == 4 {
            bytes.extend(self.experience.unwrap_or(0).to_le_bytes());
        }
        bytes.extend(self.weights.to_bytes(shape));
        bytes.extend(self.head.biases.iter().flat_map(|bias| bias.to_le_bytes()));
        for SecondLayer { weights, numbers } in &self.head.second_layers {
            bytes.extend_from_slice(bytemuck::cast_slice(weights));
            bytes.extend(numbers.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn can_overflow(&self) -> bool {
        let (shape, hidden) = (self.shape, self.shape.hidden);
        let (biases, output_weights) = bytemuck::cast_slice(&self.weights.dense).split_at(hidden);
        let wide_pieces = if shape.has_bytes() { 0 } else { shape.inputs * hidden };
        let pieces = &bytemuck::cast_slice(&self.weights.sparse)[..wide_pieces];
        let exceeds = |weights: &[i16], limit: i32| {
            weights.iter().map(|weight| weight.unsigned_abs()).max() > Some(limit as u16)
        };
        // A hidden sum is a bias and 32 weights, with two more part-way through a move.
        [pieces, biases].iter().any(|weights| exceeds(weights, i32::from(i16::MAX) / 35))
            || exceeds(output_weights, i32::from(i16::MAX) / HIDDEN_SCALE)
            || output_weights.chunks(2 * hidden).any(|bucket| {
                let sum_of_sign = |sign: i32| {
                    bucket.iter().map(|&weight| (sign * i32::from(weight)).max(0)).sum::<i32>()
                };
                sum_of_sign(1).max(sum_of_sign(-1)) > i32::MAX / (HIDDEN_SCALE * HIDDEN_SCALE)
            })
    }
}

/// What is still to be read of a file.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], NetworkError> {
        self.0.split_off(..count).ok_or(NetworkError::Damaged("it is cut short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn words<const N: usize>(&mut self) -> Result<[u32; N], NetworkError> {
        let words = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    /// Chess has no name.
    fn features(&mut self) -> Result<FeatureSet, NetworkError> {
        let [kinds, flips, mirrors] = self.array()?;
        let name = CStr::from_bytes_until_nul(self.0).ok().and_then(|name| name.to_str().ok());
        let name = name
            .filter(|_| usize::from(kinds) <= Kind::SLOTS)
            .ok_or(NetworkError::Damaged("its variant is impossible"))?;
        self.take(name.len() + 1)?;
        let (kinds, flips, mirrors) = (kinds.into(), flips > 0, mirrors > 0);
        let of_variant = FeatureSet { variant: Some(name.into()), kinds, flips, mirrors };
        Ok(if name.is_empty() { FeatureSet::CHESS } else { of_variant })
    }

    fn head(&mut self, shape: Shape, has_second_layers: bool) -> Result<Head, NetworkError> {
        let biases = self.take(4 * shape.buckets)?.as_chunks().0;
        let biases = biases.iter().map(|&word| i32::from_le_bytes(word)).collect();
        let count = if has_second_layers { shape.buckets } else { 0 };
        let second_layers =
            (0..count).map(|_| self.second_layer(shape)).collect::<Result<_, _>>()?;
        Ok(Head { biases, second_layers })
    }

    fn second_layer(&mut self, shape: Shape) -> Result<SecondLayer, NetworkError> {
        let weights = self.take(SecondLayer::groups(shape.width()) * size_of::<GroupWeights>())?;
        let numbers = bytemuck::cast(self.words::<64>()?);
        Ok(SecondLayer { weights: bytemuck::pod_collect_to_vec(weights), numbers })
    }
}
