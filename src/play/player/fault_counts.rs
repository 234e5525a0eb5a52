//! An engine's faults as a match reports and stores them.

use std::fmt;
use std::ops::{AddAssign, Index, Sub};
use std::str::FromStr;
use std::sync::atomic::Ordering;

use super::faults::{Faults, Offence};

impl Offence {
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

impl Faults {
    pub fn counts(&self) -> FaultCounts {
        FaultCounts(self.0.each_ref().map(|count| count.load(Ordering::Relaxed)))
    }
}

/// A count of each fault, written `crashes 1, illegal PVs 2` or `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FaultCounts([u64; Offence::ALL.len()]);

impl Index<Offence> for FaultCounts {
    type Output = u64;

    fn index(&self, fault: Offence) -> &u64 {
        &self.0[fault as usize]
    }
}

impl AddAssign for FaultCounts {
    fn add_assign(&mut self, more: Self) {
        self.0 = Offence::ALL.map(|fault| self[fault].saturating_add(more[fault]));
    }
}

impl Sub for FaultCounts {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self(Offence::ALL.map(|fault| self[fault] - earlier[fault]))
    }
}

impl fmt::Display for FaultCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seen = Offence::ALL.into_iter().filter(|&fault| self[fault] > 0);
        let counts: Vec<_> = seen.map(|it| format!("{} {}", it.plural(), self[it])).collect();
        f.write_str(&if counts.is_empty() { "none".into() } else { counts.join(", ") })
    }
}

impl FromStr for FaultCounts {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut counts = Self::default();
        for fault in Offence::ALL {
            let count = text.split(", ").find_map(|part| part.strip_prefix(fault.plural()));
            counts.0[fault as usize] = count.map_or(Ok(0), |count| count.trim().parse())?;
        }
        Ok(counts)
    }
}
