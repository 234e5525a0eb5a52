//! Who plays whom in each game. A round gives every pairing one opening, with both colours, so a
//! longer match begins with the games of a shorter one.

use std::collections::BTreeSet;

/// Which players meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

/// The games of a match, by their index from 0. Games 2n and 2n + 1 are a pair.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
    games_per_pairing: u64,
}

impl Schedule {
    /// There must be two players or more.
    pub fn new(players: usize, format: Format, games_per_pairing: u64) -> Self {
        let firsts = 0..if format == Format::Gauntlet { 1 } else { players };
        let pairings =
            firsts.flat_map(|first| (first + 1..players).map(move |second| [first, second]));
        Self { pairings: pairings.collect(), games_per_pairing }
    }

    pub fn games(&self) -> u64 {
        self.games_per_pairing * self.pairings.len() as u64
    }

    /// The round of a game, which is also the number of its opening.
    pub(super) fn round(&self, index: u64) -> u64 {
        index / 2 / self.pairings.len() as u64
    }

    /// White and Black.
    pub(super) fn players(&self, index: u64) -> [usize; 2] {
        let mut players = self.pairings[(index / 2 % self.pairings.len() as u64) as usize];
        players.rotate_left((index % 2) as usize);
        players
    }

    /// An odd number of games leaves gaps in the last round.
    pub(super) fn contains(&self, index: u64) -> bool {
        2 * self.round(index) + index % 2 < self.games_per_pairing
    }

    /// The games that are still to be played, in order.
    pub(super) fn remaining(&self, played: &GameSet) -> impl Iterator<Item = u64> {
        let end = self.games_per_pairing.next_multiple_of(2) * self.pairings.len() as u64;
        (played.below..end).filter(|&index| self.contains(index) && !played.beyond.contains(&index))
    }
}

/// Indices of games. It stays small, since games end nearly in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSet {
    /// It holds every index below this.
    below: u64,
    beyond: BTreeSet<u64>,
}

impl GameSet {
    pub fn first(games: u64) -> Self {
        Self { below: games, beyond: BTreeSet::new() }
    }

    /// Adds a game, and says whether it is new.
    pub(super) fn insert(&mut self, index: u64) -> bool {
        let is_new = index >= self.below && self.beyond.insert(index);
        while self.beyond.remove(&self.below) {
            self.below += 1;
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(schedule: &Schedule, played: &GameSet) -> Vec<([usize; 2], u64)> {
        schedule
            .remaining(played)
            .map(|index| (schedule.players(index), schedule.round(index)))
            .collect()
    }

    #[test]
    fn every_pairing_plays_each_opening_with_both_colours() {
        let gauntlet = games(&Schedule::new(3, Format::Gauntlet, 3), &GameSet::default());
        let expected =
            [([0, 1], 0), ([1, 0], 0), ([0, 2], 0), ([2, 0], 0), ([0, 1], 1), ([0, 2], 1)];
        assert_eq!(gauntlet, expected);
        let all = games(&Schedule::new(5, Format::RoundRobin, 4), &GameSet::default());
        assert_eq!((all.len(), all.iter().collect::<BTreeSet<_>>().len()), (40, 40));
    }

    #[test]
    fn only_the_games_that_are_missing_remain() {
        let mut played = GameSet::default();
        assert_eq!(
            [1, 0, 4, 0, 4].map(|index| played.insert(index)),
            [true, true, true, false, false]
        );
        let schedule = Schedule::new(2, Format::RoundRobin, 6);
        assert!(schedule.remaining(&played).eq([2, 3, 5]));
    }
}
