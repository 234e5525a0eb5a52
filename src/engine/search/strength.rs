//! Playing below full strength. A weak player looks at few positions and misjudges each of them,
//! so its mistakes are oversights and bad plans, not random moves.

use std::ops::RangeInclusive;

use crate::rules::board::zobrist;
use crate::rules::position::Position;

const STEPS_PER_LEVEL: u32 = 100;
const TOP_LEVEL: u32 = 20;

/// Even beginners know how a game begins. In the first moves the evaluation noise is only enough
/// to vary the choice among good moves, and then it doubles with each move up to the level's own.
const OPENING_NOISE: u64 = 40;
const OPENING_MOVES: u32 = 4;
/// With fewer pieces it is no opening, whatever the move number of a set-up position says.
const OPENING_PIECES: u32 = 28;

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

    /// The rating that `UCI_Elo` gives this strength. Full strength has none.
    #[cfg(feature = "serve")]
    pub(crate) fn rating(self) -> Option<u32> {
        let (lowest, highest) = Self::ELO_RANGE.into_inner();
        let steps = (TOP_LEVEL - 1) * STEPS_PER_LEVEL;
        (self.0 <= steps).then(|| lowest + self.0 * (highest - lowest) / steps)
    }

    /// The handicap, unless this is full strength. Each `seed` misjudges positions differently.
    pub(in crate::engine) fn handicap(self, seed: u64, root: &impl Position) -> Option<Handicap> {
        let level = f64::from(self.0) / f64::from(STEPS_PER_LEVEL);
        // Fitted to the ratings, which a stronger network or search moves: see docs/strength.md.
        (self < Self::FULL).then(|| Handicap {
            nodes: (8.0 * 1.42_f64.powf(level)) as u64,
            noise: ((3270.0 * 0.82_f64.powf(level)) as u64).min(noise_limit(root)),
            seed,
        })
    }
}

fn noise_limit(root: &impl Position) -> u64 {
    if root.board().occupied().count() < OPENING_PIECES {
        return u64::MAX;
    }
    OPENING_NOISE << root.fullmove_number().saturating_sub(OPENING_MOVES).min(16)
}

#[derive(Clone, Copy)]
pub(in crate::engine) struct Handicap {
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    noise: u64,
    seed: u64,
}

impl Handicap {
    /// The error in judging one position. Small ones are the most common.
    pub fn misjudgement(self, key: u64) -> i32 {
        let bits = zobrist::scramble(key ^ self.seed);
        ((bits >> 32) % self.noise) as i32 - ((bits & 0xffff_ffff) % self.noise) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Chess;

    #[test]
    fn the_noise_is_small_only_in_the_first_moves_of_a_full_board() {
        let noise =
            |fen: &str| Strength(0).handicap(1, &Chess::from_fen(fen).unwrap()).unwrap().noise;
        let full = |number| {
            noise(&format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 {number}"))
        };
        assert_eq!([1, 4, 5, 10, 11, 900].map(full), [40, 40, 80, 2560, 3270, 3270]);
        assert_eq!(noise("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"), 3270);
    }

    #[test]
    fn a_level_is_rated_as_uci_elo_has_it() {
        let ratings = [0, 9, 19, 20].map(|level| Strength::level(level).unwrap().rating());
        assert_eq!(ratings, [Some(650), Some(1597), Some(2650), None]);
    }
}
