//! What an engine has done wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A kind of misbehaviour. All but an illegal PV cost a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Crash,
    Hang,
    Flood,
    IllegalMove,
    IllegalPv,
    TimeLoss,
}

impl Fault {
    pub const ALL: [Self; 6] =
        [Self::Crash, Self::Hang, Self::Flood, Self::IllegalMove, Self::IllegalPv, Self::TimeLoss];

    /// The heading for a count of them.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Crash => "crashes",
            Self::Hang => "hangs",
            Self::Flood => "floods",
            Self::IllegalMove => "illegal moves",
            Self::IllegalPv => "illegal PVs",
            Self::TimeLoss => "time losses",
        }
    }
}

/// A count of each fault. Clones share the counts, so one serves all copies of an engine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faults(Arc<[AtomicU64; Fault::ALL.len()]>);

impl Faults {
    /// Counts one more, and returns the new count.
    pub fn record(&self, fault: Fault) -> u64 {
        self.0[fault as usize].fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn count(&self, fault: Fault) -> u64 {
        self.0[fault as usize].load(Ordering::Relaxed)
    }
}
