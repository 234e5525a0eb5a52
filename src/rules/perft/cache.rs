//! Remembers the counts of subtrees, so that a transposition is counted once.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::options::PerftError;
use crate::rules::board::{Color, Kind, zobrist};
use crate::rules::position::Position;
use crate::support::crew::Crew;
use crate::support::{cpu, memory};

/// The entries that a position may be kept in.
const WAYS: usize = 4;

/// A cache that threads share without locks.
pub(super) struct PerftCache(Vec<Bucket>);

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Entry; WAYS]);

/// `check` is the key xor the count, so an entry that two threads wrote at once matches no key.
#[derive(Default)]
struct Entry {
    check: AtomicU64,
    count: AtomicU64,
}

/// The place in the cache for one position and depth.
pub(super) struct Slot<'a> {
    bucket: &'a Bucket,
    key: u64,
}

impl PerftCache {
    /// A cache of at most `megabytes`. Fresh memory is slow to touch, so it is no larger than a count
    /// to `depth` is likely to fill, from a position with so many `moves`.
    pub fn new(megabytes: usize, depth: u32, moves: usize) -> Result<Option<Self>, PerftError> {
        const USUAL_MOVES: usize = 20;
        // Two lines first meet after three plies, and the last two are not worth remembering.
        if megabytes == 0 || depth < 5 {
            return Ok(None);
        }
        let allowed = megabytes.saturating_mul(1 << 20) / size_of::<Bucket>();
        let length = allowed.min(moves.max(USUAL_MOVES).saturating_pow(depth - 2) / WAYS);
        let buckets = memory::allocate(length, &Crew::default())
            .map_err(|_| PerftError::NoMemory(megabytes))?;
        Ok(Some(Self(buckets)))
    }

    /// The bucket comes from a second hash, so that all 64 bits of the Zobrist key are left to
    /// tell apart the positions that share it.
    #[inline(always)]
    pub fn slot(&self, position: &impl Position, depth: u32) -> Slot<'_> {
        let (board, salt) = (position.board(), zobrist::scramble(!u64::from(depth)));
        let sets = Kind::STANDARD.map(|kind| board.of_kind(kind).0).into_iter();
        let kinds = sets.fold(0, |hash: u64, set| hash.rotate_left(23) ^ set);
        let hash =
            zobrist::scramble(zobrist::scramble(salt ^ kinds) ^ board.of_color(Color::White).0);
        let index = (u128::from(hash) * self.0.len() as u128) >> 64;
        Slot { bucket: &self.0[index as usize], key: position.key() ^ salt }
    }
}

impl Slot<'_> {
    #[inline(always)]
    pub fn prefetch(&self) {
        cpu::prefetch(self.bucket);
    }

    #[inline(always)]
    pub fn get(&self) -> Option<u128> {
        self.bucket.0.iter().find_map(|entry| {
            let count = entry.count.load(Relaxed);
            (entry.check.load(Relaxed) ^ count == self.key).then_some(u128::from(count))
        })
    }

    /// Replaces the smallest count, which is the cheapest to make again. A count too wide for an
    /// entry is not kept.
    #[inline(always)]
    pub fn set(&self, count: u128) {
        let smallest = self.bucket.0.iter().min_by_key(|entry| entry.count.load(Relaxed));
        if let (Some(entry), Ok(count)) = (smallest, u64::try_from(count)) {
            entry.check.store(self.key ^ count, Relaxed);
            entry.count.store(count, Relaxed);
        }
    }
}
