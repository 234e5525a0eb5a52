//! The transposition table (TT), which all threads share without locks.
//!
//! An entry is one atomic word, so it is never torn; but it can be paired with the wrong check
//! bits by a race or a collision. A wrong score does little harm, and moves are tested before use.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use super::units::{Depth, Value};
use crate::rules::board::Move;
use crate::support::cpu;
use crate::support::crew::Crew;
use crate::support::memory::{ResourceError, allocate};

const WAYS: usize = 3;
const AGES: u8 = 32;
const NO_EVAL: i16 = i16::MIN;

/// What a stored value says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// Nothing: only the evaluation is stored.
    None,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub mv: Option<Move>,
    pub value: Value,
    /// The static evaluation, before any correction.
    pub eval: Option<Value>,
    pub depth: Depth,
    pub bound: Bound,
    /// Whether the position was ever on a principal variation.
    pub pv: bool,
}

impl Entry {
    pub fn of_eval(eval: Value, pv: bool) -> Self {
        let (value, depth) = (Value::DRAW, Depth::QUIESCENCE);
        Self { mv: None, value, eval: Some(eval), depth, bound: Bound::None, pv }
    }

    /// Whether the stored value lies on the same side of `threshold` as the true one must.
    #[inline(always)]
    pub fn proves(&self, threshold: Value) -> bool {
        let needed = if self.value >= threshold { Bound::Lower } else { Bound::Upper };
        self.bound as u8 & needed as u8 != 0
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        let eval = self.eval.map_or(NO_EVAL, |eval| eval.0 as i16);
        u64::from(self.mv.map_or(0, Move::bits))
            | u64::from(self.value.0 as u16) << 16
            | u64::from(eval as u16) << 32
            // One more than the depth, so that no entry looks like an empty slot.
            | ((self.depth.0.clamp(0, 254) + 1) as u64) << 48
            | (self.bound as u64) << 56
            | u64::from(self.pv) << 58
            | u64::from(age) << 59
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let eval = (word >> 32) as i16;
        Self {
            mv: Move::from_bits(word as u16),
            value: Value(i32::from((word >> 16) as i16)),
            eval: (eval != NO_EVAL).then_some(Value(i32::from(eval))),
            depth: Depth(i32::from((word >> 48) as u8) - 1),
            bound: match (word >> 56) & 3 {
                0 => Bound::None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            pv: (word >> 58) & 1 == 1,
        }
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    words: [AtomicU64; WAYS],
    /// The low bits of each key. The high bits chose the bucket.
    checks: [AtomicU16; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn way_of(&self, key: u64) -> Option<usize> {
        let matches = |way: usize| u32::from(self.checks[way].load(Relaxed) == key as u16) << way;
        let way = (matches(0) | matches(1) | matches(2)).trailing_zeros() as usize;
        (way < WAYS).then_some(way)
    }
}

pub(in crate::engine) struct TranspositionTable {
    buckets: Vec<Bucket>,
    age: u8,
}

impl TranspositionTable {
    pub fn new(megabytes: usize, crew: &Crew) -> Result<Self, ResourceError> {
        let count = megabytes.saturating_mul((1 << 20) / size_of::<Bucket>()).max(1);
        Ok(Self { buckets: allocate(count, crew)?, age: 0 })
    }

    /// A table of one bucket, for when no more can be had.
    pub fn minimal() -> Self {
        Self { buckets: vec![Bucket::default()], age: 0 }
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&self.buckets[..]) >> 20
    }

    pub fn clear(&mut self, crew: &Crew) {
        crew.for_each(&mut self.buckets, |bucket| *bucket = Bucket::default());
        self.age = 0;
    }

    /// Marks what is stored as belonging to an earlier search.
    pub fn next_generation(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let bucket = self.bucket(key);
        let word = bucket.words[bucket.way_of(key)?].load(Relaxed);
        let entry = Entry::unpack(word);
        (word != 0).then(|| Entry { value: entry.value.rebased(-(ply as i32)), ..entry })
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let same_position = bucket.way_of(key);
        let way = same_position.unwrap_or_else(|| self.least_useful(bucket));
        if same_position.is_some() {
            let word = bucket.words[way].load(Relaxed);
            let old = Entry::unpack(word);
            let much_shallower = entry.depth + 4 + 2 * i32::from(entry.pv) <= old.depth;
            if much_shallower && entry.bound != Bound::Exact && self.staleness(word) == 0 {
                // The deeper value stays, but the newer move is the better guess.
                if entry.mv.is_some() {
                    bucket.words[way].store(Entry { mv: entry.mv, ..old }.pack(self.age), Relaxed);
                }
                return;
            }
            // A search that fails low finds no best move, and the old one is still the best guess.
            entry.mv = entry.mv.or(old.mv);
        }
        entry.value = entry.value.rebased(ply as i32);
        bucket.words[way].store(entry.pack(self.age), Relaxed);
        bucket.checks[way].store(key as u16, Relaxed);
    }

    /// The thousandths of the table that this search has written, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        sample
            .map(|word| word.load(Relaxed))
            .filter(|&word| word != 0 && self.staleness(word) == 0)
            .count() as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    fn staleness(&self, word: u64) -> i32 {
        i32::from(self.age.wrapping_sub((word >> 59) as u8) % AGES)
    }

    #[inline(always)]
    fn least_useful(&self, bucket: &Bucket) -> usize {
        let rank = |way: usize| {
            let word = bucket.words[way].load(Relaxed);
            (Entry::unpack(word).depth.0 - 4 * self.staleness(word)) * 4 + way as i32
        };
        (rank(0).min(rank(1)).min(rank(2)) & 3) as usize % WAYS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRY: Entry = Entry {
        mv: Move::from_bits(1234),
        value: Value(-77),
        eval: Some(Value(-5)),
        depth: Depth(9),
        bound: Bound::Lower,
        pv: true,
    };

    #[test]
    fn an_entry_comes_back_under_its_own_key_only() {
        let table = TranspositionTable::minimal();
        assert_eq!(table.probe(0, 0), None);
        table.store(42, 3, ENTRY);
        assert_eq!((table.probe(42, 8), table.probe(43, 8)), (Some(ENTRY), None));
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let table = TranspositionTable::minimal();
        for sign in [1, -1] {
            let mate_at = |ply| Value(sign * Value::mate_at(ply).0);
            table.store(1, 4, Entry { value: mate_at(7), ..ENTRY });
            assert_eq!(table.probe(1, 10).unwrap().value, mate_at(13));
        }
    }

    #[test]
    fn failing_low_keeps_the_move() {
        let table = TranspositionTable::minimal();
        table.store(1, 0, ENTRY);
        table.store(1, 0, Entry { mv: None, bound: Bound::Upper, ..ENTRY });
        assert_eq!(table.probe(1, 0), Some(Entry { bound: Bound::Upper, ..ENTRY }));
    }

    #[test]
    fn the_shallowest_entry_makes_room() {
        let table = TranspositionTable::minimal();
        for (key, depth) in [(1, 5), (2, 2), (3, 7), (4, 1)] {
            table.store(key, 0, Entry { depth: Depth(depth), ..ENTRY });
        }
        assert_eq!(
            [1, 2, 3, 4].map(|key| table.probe(key, 0).is_some()),
            [true, false, true, true]
        );
    }
}
