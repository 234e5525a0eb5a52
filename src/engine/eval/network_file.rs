//! The network file, and the checks that make any accepted network safe to run.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::features::FeatureSet;
use super::network::{ATTACK_WEIGHTS, HIDDEN_SCALE, LANES, Network};
use super::wdl::WdlModel;
use crate::rules::board::Kind;

const MAGIC: &[u8; 8] = b"TABIYANN";
/// Version 1 is for chess, version 2 for a variant, and version 3 for chess with attack inputs.
const VERSION: u32 = 3;
const HEADER_BYTES: usize = 32;
const MAX_HIDDEN: usize = 2048;
const MAX_BUCKETS: usize = 16;
/// More than the largest network takes.
const MAX_BYTES: u64 = 16 << 20;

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
    /// A network of these weights, laid out as `weights` gives them. For chess, the
    /// `attack_weights` may follow.
    pub fn new(
        features: FeatureSet,
        hidden: usize,
        weights: &[i16],
        output_biases: Vec<i32>,
        wdl: WdlModel,
    ) -> Result<Self, NetworkError> {
        let attack_count = if features.variant.is_none() { ATTACK_WEIGHTS } else { 0 };
        let (weights, attack_weights) =
            Self::weight_count(features.inputs(), hidden, output_biases.len())
                .and_then(|count| weights.split_at_checked(count))
                .filter(|(_, rest)| [0, attack_count].contains(&rest.len()) && wdl.is_usable())
                .ok_or(NetworkError::Damaged("its shape or its score model is impossible"))?;
        let rows = bytemuck::pod_collect_to_vec(weights);
        let attack_rows = bytemuck::pod_collect_to_vec(attack_weights).try_into().ok();
        let network =
            Self { features, width: hidden / LANES, rows, attack_rows, output_biases, wdl };
        if network.can_overflow() {
            return Err(NetworkError::Damaged(
                "its weights are so large that a sum could overflow",
            ));
        }
        Ok(network)
    }

    /// The length of `weights` in a network of this shape, if the shape is allowed.
    pub fn weight_count(inputs: usize, hidden: usize, buckets: usize) -> Option<usize> {
        let allowed = (LANES..=MAX_HIDDEN).contains(&hidden)
            && hidden.is_multiple_of(LANES)
            && (1..=MAX_BUCKETS).contains(&buckets);
        allowed.then(|| (inputs + 1 + 2 * buckets) * hidden)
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
        let cut_short = NetworkError::Damaged("it is cut short");
        let (words, _) =
            bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?.as_chunks::<4>();
        let Some(&[version, hidden, buckets, full, empty, spread]) = words.first_chunk() else {
            return Err(cut_short);
        };
        let version = u32::from_le_bytes(version);
        let (features, header_bytes) = match version {
            1 | 3 => (FeatureSet::CHESS, HEADER_BYTES),
            2 => read_features(bytes).ok_or(NetworkError::Damaged("its variant is impossible"))?,
            version => return Err(NetworkError::Version(version)),
        };
        let [hidden, buckets] = [hidden, buckets].map(|word| u32::from_le_bytes(word) as usize);
        let count = Self::weight_count(features.inputs(), hidden, buckets)
            .ok_or(NetworkError::Damaged("its shape is impossible"))?
            + if version == 3 { ATTACK_WEIGHTS } else { 0 };
        let (content, checksum) =
            bytes.split_at_checked(header_bytes + 2 * count + 4 * buckets).ok_or(cut_short)?;
        if checksum != crc32fast::hash(content).to_le_bytes() {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let (weights, biases) = content[header_bytes..].split_at(2 * count);
        let weights: Vec<_> =
            weights.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        let biases = biases.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
        let scale = features.scale();
        let [even_when_full, even_when_empty, spread] =
            [full, empty, spread].map(f32::from_le_bytes);
        Self::new(
            features,
            hidden,
            &weights,
            biases,
            WdlModel { even_when_full, even_when_empty, spread, scale },
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let WdlModel { even_when_full, even_when_empty, spread, .. } = self.wdl;
        let FeatureSet { variant, kinds, flips, mirrors } = &self.features;
        let version = match (variant, &self.attack_rows) {
            (None, None) => 1,
            (Some(_), _) => 2,
            (None, Some(_)) => 3,
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [version, self.hidden() as u32, self.buckets() as u32]
                .into_iter()
                .flat_map(u32::to_le_bytes),
        );
        bytes.extend(
            [even_when_full, even_when_empty, spread].into_iter().flat_map(f32::to_le_bytes),
        );
        if let Some(name) = variant {
            bytes.extend([*kinds as u8, u8::from(*flips), u8::from(*mirrors)]);
            bytes.extend(name.bytes().chain([0]));
        }
        bytes.extend(
            self.weights()
                .iter()
                .chain(self.attack_weights())
                .flat_map(|weight| weight.to_le_bytes()),
        );
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn can_overflow(&self) -> bool {
        let (hidden_weights, output_weights) =
            self.weights().split_at((self.features.inputs() + 1) * self.hidden());
        let exceeds = |weights: &[i16], limit: i32| {
            weights.iter().any(|&weight| i32::from(weight).abs() > limit)
        };
        // A hidden sum is a bias and 32 weights, with two more part-way through a move.
        exceeds(hidden_weights, i32::from(i16::MAX) / 35)
            || exceeds(output_weights, i32::from(i16::MAX) / HIDDEN_SCALE)
            || output_weights.chunks(2 * self.hidden()).any(|bucket| {
                let sum_of_sign = |sign: i32| {
                    bucket.iter().map(|&weight| (sign * i32::from(weight)).max(0)).sum::<i32>()
                };
                sum_of_sign(1).max(sum_of_sign(-1)) > i32::MAX / (HIDDEN_SCALE * HIDDEN_SCALE)
            })
    }
}

/// The feature set that follows the header of version 1, and where it ends.
fn read_features(file: &[u8]) -> Option<(FeatureSet, usize)> {
    let (&[kinds, flips, mirrors], rest) = file.get(HEADER_BYTES..)?.split_first_chunk()?;
    let name = std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()?;
    let kinds = Some(usize::from(kinds)).filter(|&kinds| kinds <= Kind::SLOTS)?;
    let features =
        FeatureSet { variant: Some(name.into()), kinds, flips: flips > 0, mirrors: mirrors > 0 };
    Some((features, HEADER_BYTES + 4 + name.len()))
}
