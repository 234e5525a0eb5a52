//! The caps that no flag changes.

use std::time::{Duration, Instant};

pub(crate) const MESSAGE_BYTES: usize = 4096;
pub(crate) const MESSAGES_A_SECOND: u32 = 10;
pub(crate) const MESSAGE_BURST: u32 = 40;
pub(crate) const NAME_CHARACTERS: usize = 40;
pub(crate) const WATCHERS: usize = 64;
pub(crate) const CONNECTIONS_A_SEAT: usize = 8;
/// The rules bound a game's moves; this bounds the rest of its file.
pub(crate) const OFFERS: usize = 500;
/// With this many engine moves owed for each thread, no game against the engine begins.
pub(crate) const ENGINE_QUEUE: usize = 8;
/// Other games may be waiting for the thread.
pub(crate) const ENGINE_MOVE_TIME: Duration = Duration::from_secs(2);

/// A request that names a line of play. It has room for any line of a tree.
pub(crate) const LINE_BYTES: usize = 256 << 10;
pub(crate) const REVIEW_PLIES: usize = 1000;
/// An imported file, or a tree to export.
pub(crate) const FILE_BYTES: usize = 8 << 20;
/// What an imported archive holds.
pub(crate) const UNPACKED_BYTES: u64 = 32 << 20;
pub(crate) const FILES_AT_ONCE: usize = 4;
pub(crate) const LISTED_GAMES: usize = 2000;
pub(crate) const TREE_MOVES: usize = 20_000;
pub(crate) const TREE_TAGS: usize = 2000;
/// In the data folder, and in memory.
pub(crate) const ANALYSES: usize = 2000;
pub(crate) const OPEN_ANALYSES: usize = 16;
/// The file of an analysis, which holds its history too.
pub(crate) const ANALYSIS_BYTES: u64 = 16 << 20;
/// One change to an analysis. A review is the largest.
pub(crate) const EDIT_BYTES: usize = 2 << 20;
pub(crate) const TITLE_CHARACTERS: usize = 100;
/// The games in a report, and the finished reports that stay in memory.
pub(crate) const REPORT_GAMES: usize = 2000;
pub(crate) const REPORTS: usize = 16;
/// Each has a thread and a transposition table.
pub(crate) const ANALYSIS_PAGES: usize = 16;
pub(crate) const ANALYSIS_LINES: usize = 5;
/// How long a page searches before the next has its turn, and the most turns for one position.
pub(crate) const ANALYSIS_SLICE: Duration = Duration::from_secs(2);
pub(crate) const ANALYSIS_SLICES: u32 = 15;

/// Lets a burst of messages through, and after it a steady rate.
pub(crate) struct RateLimit {
    /// When the messages so far would have ended, had they come at the steady rate.
    paid_until: Instant,
}

impl RateLimit {
    pub fn new(now: Instant) -> Self {
        Self { paid_until: now }
    }

    pub fn admits(&mut self, now: Instant) -> bool {
        let gap = Duration::from_secs(1) / MESSAGES_A_SECOND;
        self.paid_until = self.paid_until.max(now) + gap;
        self.paid_until <= now + gap * MESSAGE_BURST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steady_rate_passes_for_ever_and_a_pause_saves_up_only_one_burst() {
        let start = Instant::now();
        let mut limit = RateLimit::new(start);
        assert!((0..1000).all(|count| limit.admits(start + Duration::from_millis(100) * count)));
        let later = start + Duration::from_secs(3600);
        assert_eq!((0..1000).take_while(|_| limit.admits(later)).count(), 40);
    }
}
