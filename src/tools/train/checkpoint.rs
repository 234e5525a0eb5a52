//! A training run's state on disk, from which it goes on after a kill.

const MAGIC: &[u8; 8] = b"TABIYACP";
const VERSION: u32 = 3;

/// Everything that changes during a run.
pub(crate) struct Checkpoint {
    /// A hash of the recipe and the data. Another run cannot go on from here.
    pub fingerprint: u32,
    pub epochs: u32,
    /// The weights, what the optimiser remembers, and two losses for each epoch.
    pub numbers: Vec<f32>,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [VERSION, self.fingerprint, self.epochs].into_iter().flat_map(u32::to_le_bytes),
        );
        bytes.extend(self.numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, &'static str> {
        let words = bytes.strip_prefix(MAGIC).ok_or("it is not a checkpoint")?.as_chunks::<4>();
        let ([version, fingerprint, epochs, numbers @ .., checksum], []) = words else {
            return Err("it is cut short");
        };
        if u32::from_le_bytes(*version) != VERSION {
            return Err("it has a format version that this program does not read");
        }
        if u32::from_le_bytes(*checksum) != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            return Err("it is damaged");
        }
        let numbers = numbers.iter().map(|&word| f32::from_le_bytes(word)).collect();
        Ok(Self {
            fingerprint: u32::from_le_bytes(*fingerprint),
            epochs: u32::from_le_bytes(*epochs),
            numbers,
        })
    }
}
