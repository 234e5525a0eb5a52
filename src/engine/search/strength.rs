//! Playing below full strength. A weak player looks at few positions and misjudges each of them,
//! so its mistakes are oversights and bad plans, not random moves.

use std::ops::RangeInclusive;

use crate::rules::board::zobrist;

const STEPS_PER_LEVEL: u32 = 100;
const TOP_LEVEL: u32 = 20;

/// How well the engine plays.
///
/// ```
/// use tabiya::Strength;
///
/// assert_eq!(Strength::level(20), Some(Strength::FULL));
/// assert!(Strength::level(0) < Strength::elo(1500));
/// assert_eq!(Strength::elo(650), Strength::level(0));
/// assert_eq!(Strength::elo(2650), Strength::level(19));
/// assert_eq!(Strength::level(21), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u32);

impl Strength {
    /// As well as it can.
    pub const FULL: Self = Self(TOP_LEVEL * STEPS_PER_LEVEL);

    /// The ratings of levels 0 and 19.
    pub(crate) const ELO_RANGE: RangeInclusive<u32> = 650..=2650;

    /// From 0, which a beginner can beat, to 20, which is full strength.
    pub fn level(level: u32) -> Option<Self> {
        (level <= TOP_LEVEL).then(|| Self(level * STEPS_PER_LEVEL))
    }

    /// About this rating, if it is in the range of the option `UCI_Elo`.
    pub fn elo(elo: u32) -> Option<Self> {
        let (lowest, highest) = Self::ELO_RANGE.into_inner();
        let steps = (TOP_LEVEL - 1) * STEPS_PER_LEVEL;
        Self::ELO_RANGE.contains(&elo).then(|| Self((elo - lowest) * steps / (highest - lowest)))
    }

    /// The handicap, unless this is full strength. Each `seed` misjudges positions differently.
    pub(super) fn handicap(self, seed: u64) -> Option<Handicap> {
        let level = f64::from(self.0) / f64::from(STEPS_PER_LEVEL);
        (self < Self::FULL).then(|| Handicap {
            nodes: (20.0 * 1.42_f64.powf(level)) as u64,
            blur: (1500.0 * 0.83_f64.powf(level)) as u64,
            seed,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Handicap {
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    blur: u64,
    seed: u64,
}

impl Handicap {
    /// The error in judging one position. Small ones are the most common.
    pub fn misjudgement(self, key: u64) -> i32 {
        let bits = zobrist::scramble(key ^ self.seed);
        ((bits >> 32) % self.blur) as i32 - ((bits & 0xffff_ffff) % self.blur) as i32
    }
}
