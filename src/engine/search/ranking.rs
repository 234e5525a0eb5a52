//! Moves that are handed out by falling score. Most lists are dropped after a move or two, so
//! picking beats sorting.

use crate::rules::board::Move;

/// Entries are compared this many at a time.
const LANES: usize = 8;
/// Below every entry.
const NONE: i32 = i32::MIN;

#[derive(Clone, Default)]
pub(super) struct Ranking {
    /// Each move's bits under its 16-bit score, so that no two are equal.
    entries: Vec<i32>,
    /// The best entry that has not been taken.
    best: i32,
}

impl Ranking {
    /// The list to fill, which [`Self::start`] takes back.
    #[inline(always)]
    pub fn take_list(&mut self) -> Vec<i32> {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        entries
    }

    #[inline(always)]
    pub fn start(&mut self, mut entries: Vec<i32>) {
        // Whole vectors leave no remainder to branch on.
        let length = entries.len().max(1).next_multiple_of(LANES);
        entries.extend([NONE; LANES]);
        entries.truncate(length);
        self.entries = entries;
        self.best = self.best_below(i32::MAX);
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<Move> {
        Move::from_bits(self.best as u16)
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        self.best = self.best_below(self.best);
        Some(mv)
    }

    #[inline(always)]
    fn best_below(&self, ceiling: i32) -> i32 {
        let mut best = [NONE; LANES];
        for entries in self.entries.as_chunks::<LANES>().0 {
            for (best, &entry) in best.iter_mut().zip(entries) {
                *best = (*best).max(if entry < ceiling { entry } else { NONE });
            }
        }
        best.into_iter().fold(NONE, i32::max)
    }
}

/// A move's bits under its 16-bit score.
#[inline(always)]
pub(super) fn packed(bits: u16, score: i32) -> i32 {
    score << 16 | i32::from(bits)
}
