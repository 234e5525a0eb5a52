//! The score so far.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::game_result::GameResult;
use super::statistics::{Estimate, Pentanomial};
use crate::play::player::FaultCounts;
use crate::rules::board::Color;

/// A game is compared with this many distinct ones at most, so that memory stays bounded.
const REMEMBERED_GAMES: usize = 200_000;
/// After this many repeats in a row, no new game is to be expected.
const ONLY_REPEATS: u64 = 200;
/// Where games repeat, fewer distinct pairs than this give no estimate.
const FEWEST_DISTINCT_PAIRS: u64 = 10;

/// The games between two players, from the first one's side. A repeat of an earlier game is no
/// evidence: it counts as a win, draw or loss, but in neither `pairs` nor `singles`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub repeats: u64,
    pub pairs: Pentanomial,
    /// Those of them with two draws.
    pub drawn_pairs: u64,
    /// The games outside those pairs that scored 0, ½ and 1 point.
    pub(super) singles: [u64; 3],
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, once there are any.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }

    /// The difference in strength, once there is something to judge by.
    pub fn estimate(&self) -> Option<Estimate> {
        let is_varied = self.repeats == 0 || self.pairs.pairs() >= FEWEST_DISTINCT_PAIRS;
        self.pairs.estimate().filter(|_| is_varied)
    }

    fn reversed(mut self) -> Self {
        self.pairs.0.reverse();
        self.singles.reverse();
        Self { wins: self.losses, losses: self.wins, ..self }
    }
}

/// The results of a match, in which players are numbered from 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Standings {
    /// How many games ended in each way.
    pub endings: BTreeMap<String, u64>,
    /// With the lower number first.
    tallies: BTreeMap<[usize; 2], Tally>,
    faults: HashMap<usize, FaultCounts>,
    /// Each pair that still lacks a game, since games end in any order. It has the half-points of
    /// its first game, unless that was a repeat.
    waiting: HashMap<([usize; 2], u64), Option<usize>>,
    fingerprints: HashSet<(u64, Option<Color>)>,
    repeats_in_a_row: u64,
}

impl Standings {
    pub fn add(&mut self, game: &GameResult) {
        let [white, black] = game.players;
        let (pairing, first) = if white < black {
            ([white, black], Color::White)
        } else {
            ([black, white], Color::Black)
        };
        let is_repeat = game.fingerprint.is_some_and(|it| self.has_seen((it, game.winner)));
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
        *self.endings.entry(game.ending.clone()).or_default() += 1;
        for (player, faults) in game.players.into_iter().zip(game.faults) {
            *self.faults.entry(player).or_default() += faults;
        }

        let tally = self.tallies.entry(pairing).or_default();
        let half_points = game.winner.map_or(1, |winner| if winner == first { 2 } else { 0 });
        *[&mut tally.losses, &mut tally.draws, &mut tally.wins][half_points] += 1;
        tally.repeats += u64::from(is_repeat);
        let evidence = Some(half_points).filter(|_| !is_repeat);
        let partner = game.pair.and_then(|pair| {
            let partner = self.waiting.remove(&(pairing, pair));
            partner.or_else(|| self.waiting.insert((pairing, pair), evidence))?
        });
        match (evidence, partner) {
            (Some(this), Some(other)) => {
                tally.singles[other] -= 1;
                tally.pairs.0[this + other] += 1;
                tally.drawn_pairs += u64::from(this == 1 && other == 1);
            }
            (Some(this), None) => tally.singles[this] += 1,
            (None, _) => {}
        }
    }

    fn has_seen(&mut self, fingerprint: (u64, Option<Color>)) -> bool {
        if self.fingerprints.len() < REMEMBERED_GAMES {
            !self.fingerprints.insert(fingerprint)
        } else {
            self.fingerprints.contains(&fingerprint)
        }
    }

    /// A small copy that has the scores alone.
    pub fn snapshot(&self) -> Self {
        Self { tallies: self.tallies.clone(), ..Self::default() }
    }

    /// The games of two players, from the side of `player`.
    pub fn between(&self, player: usize, opponent: usize) -> Tally {
        let tally = |pairing| self.tallies.get(&pairing).copied().unwrap_or_default();
        if player < opponent {
            tally([player, opponent])
        } else {
            tally([opponent, player]).reversed()
        }
    }

    /// Each two players that have met, with their games from the first one's side.
    pub(super) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], &Tally)> {
        self.tallies.iter().map(|(&players, tally)| (players, tally))
    }

    pub fn faults(&self, player: usize) -> FaultCounts {
        self.faults.get(&player).copied().unwrap_or_default()
    }

    pub fn games(&self) -> u64 {
        self.tallies.values().map(Tally::games).sum()
    }

    /// How many games were the same as an earlier one, in their moves, players and result.
    pub fn repeats(&self) -> u64 {
        self.tallies.values().map(|tally| tally.repeats).sum()
    }

    /// Whether the players have long played nothing new, so that a test would never end.
    pub fn only_repeats(&self) -> bool {
        self.repeats_in_a_row >= ONLY_REPEATS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::Color::{Black, White};

    /// Games by their index, winner and fingerprint.
    fn standings(games: &[(u64, Option<Color>, u64)]) -> Standings {
        let mut standings = Standings::default();
        for &(index, winner, fingerprint) in games {
            standings.add(&GameResult {
                players: if index % 2 == 0 { [0, 1] } else { [1, 0] },
                winner,
                pair: Some(index / 2),
                ending: "time".into(),
                faults: Default::default(),
                fingerprint: Some(fingerprint),
            });
        }
        standings
    }

    #[test]
    fn games_find_their_pairs_in_any_order() {
        let games = [
            (3, Some(Black), 3),
            (0, Some(White), 0),
            (5, Some(White), 5),
            (2, None, 2),
            (1, Some(White), 1),
        ];
        let standings = standings(&games);
        let tally = standings.between(0, 1);
        assert_eq!((tally.wins, tally.draws, tally.losses), (2, 1, 2));
        assert_eq!(
            (tally.pairs.0, tally.singles, tally.score()),
            ([0, 0, 1, 1, 0], [1, 0, 0], Some(0.5))
        );
        assert_eq!((standings.between(1, 0).pairs.0, standings.games()), ([0, 1, 1, 0, 0], 5));
    }

    #[test]
    fn a_pair_with_a_repeated_game_is_no_evidence() {
        let games = [0, 1, 0, 1, 0, 2, 3, 1]
            .into_iter()
            .zip(0..)
            .map(|(moves, index)| (index, None, moves));
        let tally = standings(&games.collect::<Vec<_>>()).between(0, 1);
        assert_eq!((tally.draws, tally.repeats, tally.estimate()), (8, 4, None));
        assert_eq!((tally.pairs.0, tally.singles), ([0, 0, 1, 0, 0], [0, 2, 0]));
    }
}
