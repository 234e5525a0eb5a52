//! What an engine has done wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A kind of misbehaviour. All but an illegal PV cost a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offence {
    Crash,
    Hang,
    Flood,
    IllegalMove,
    IllegalPv,
    TimeLoss,
}

impl Offence {
    pub const ALL: [Self; 6] =
        [Self::Crash, Self::Hang, Self::Flood, Self::IllegalMove, Self::IllegalPv, Self::TimeLoss];
}

/// Where faults are counted as they happen. Clones share the counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faults(pub(super) Arc<[AtomicU64; Offence::ALL.len()]>);

impl Faults {
    /// Counts one more, and returns the new count.
    pub fn record(&self, fault: Offence) -> u64 {
        self.0[fault as usize].fetch_add(1, Ordering::Relaxed) + 1
    }
}
