//! Ratings fitted to all games at once, by maximum likelihood in the Bradley-Terry model, in which
//! a draw is half a win. Strengths here are log-odds of scoring.

use std::collections::{BTreeMap, HashSet};
use std::f64::consts::LN_10;

use super::standings::{Standings, Tally};
use super::statistics::Z_95;

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The fit inverts a matrix with a row for each player.
const LARGEST_GROUP: usize = 1000;

/// A player's rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub player: usize,
    pub elo: f64,
    /// Half the width of the 95% range.
    pub margin: f64,
    /// It has a pairing that only the draw of `soften_sweeps` keeps from being infinitely wide.
    pub is_one_sided: bool,
}

/// A player whose rating is given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub player: usize,
    pub elo: f64,
}

#[derive(Debug, thiserror::Error)]
#[error("the games link {0} players into one group, and the limit is {LARGEST_GROUP}")]
pub(crate) struct TooManyPlayers(usize);

/// The ratings of each group of players that games link, since only those can be compared. A group
/// without the anchor has a mean of 0.
pub(crate) fn ratings(
    standings: &Standings,
    anchor: Option<Anchor>,
) -> Result<Vec<Vec<Rating>>, TooManyPlayers> {
    let mut opponents = Graph::new();
    for ([first, second], _) in standings.pairings() {
        opponents.entry(first).or_default().push(second);
        opponents.entry(second).or_default().push(first);
    }
    let (mut groups, mut rated) = (Vec::new(), HashSet::new());
    for &player in opponents.keys() {
        if !rated.contains(&player) {
            let group = Group::of(reachable(&opponents, player), &opponents, standings)?;
            groups.push(group.ratings(anchor));
            rated.extend(group.players);
        }
    }
    Ok(groups)
}

type Graph = BTreeMap<usize, Vec<usize>>;
type Matrix = Vec<Vec<f64>>;

fn reachable(graph: &Graph, start: usize) -> HashSet<usize> {
    let (mut found, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(next) = pending.pop() {
        pending.extend(graph.get(&next).into_iter().flatten().filter(|&&it| found.insert(it)));
    }
    found
}

struct Group {
    players: Vec<usize>,
    pairings: Vec<Pairing>,
}

/// The evidence on two players, named by their places in the group.
struct Pairing {
    first: usize,
    second: usize,
    tally: Tally,
    is_softened: bool,
}

impl Pairing {
    /// Each kind of independent result: how often it came, its games and the first player's points.
    fn results(&self) -> impl Iterator<Item = [f64; 3]> {
        let kinds = |games: f64, counts: &[u64]| -> Vec<_> {
            (0..)
                .zip(counts)
                .map(|(halves, &count)| [count as f64, games, f64::from(halves) / 2.0])
                .collect()
        };
        kinds(1.0, &self.tally.singles).into_iter().chain(kinds(2.0, &self.tally.pairs.0))
    }

    fn games(&self) -> f64 {
        self.results().map(|[count, games, _]| count * games).sum()
    }

    fn points(&self) -> f64 {
        self.results().map(|[count, _, points]| count * points).sum()
    }

    fn expected_score(&self, strengths: &[f64]) -> f64 {
        1.0 / (1.0 + (strengths[self.second] - strengths[self.first]).exp())
    }

    /// The variance of its points, as seen. One game more with the model's own variance keeps a few
    /// equal results from looking certain.
    fn variance(&self, strengths: &[f64]) -> f64 {
        let (score, total) = (self.expected_score(strengths), self.games());
        let squares =
            self.results().map(|[count, games, points]| count * (points - games * score).powi(2));
        (squares.sum::<f64>() + score * (1.0 - score)) * total / (total + 1.0)
    }
}

impl Group {
    fn of(
        members: HashSet<usize>,
        opponents: &Graph,
        standings: &Standings,
    ) -> Result<Self, TooManyPlayers> {
        if members.len() > LARGEST_GROUP {
            return Err(TooManyPlayers(members.len()));
        }
        let mut players = Vec::from_iter(members);
        players.sort_unstable();
        let mut pairings = Vec::new();
        for (first, &player) in players.iter().enumerate() {
            for &opponent in opponents[&player].iter().filter(|&&opponent| opponent > player) {
                let second = players.partition_point(|&other| other < opponent);
                let tally = standings.between(player, opponent);
                pairings.push(Pairing { first, second, tally, is_softened: false });
            }
        }
        let mut group = Self { players, pairings };
        group.soften_sweeps();
        Ok(group)
    }

    /// If no chain of points leads from a loser back to its winner, the likeliest gap is infinite.
    /// Each such pairing gets one draw more.
    fn soften_sweeps(&mut self) {
        let mut scored_against = Graph::new();
        for pairing @ &Pairing { first, second, .. } in &self.pairings {
            scored_against
                .entry(first)
                .or_default()
                .extend((pairing.points() > 0.0).then_some(second));
            scored_against
                .entry(second)
                .or_default()
                .extend((pairing.points() < pairing.games()).then_some(first));
        }
        let reach: Vec<_> =
            (0..self.players.len()).map(|it| reachable(&scored_against, it)).collect();
        for Pairing { first, second, tally, is_softened } in &mut self.pairings {
            *is_softened = !(reach[*first].contains(second) && reach[*second].contains(first));
            tally.singles[1] += u64::from(*is_softened);
        }
    }

    fn ratings(&self, anchor: Option<Anchor>) -> Vec<Rating> {
        let (strengths, inverse) = self.fit();
        let anchor =
            anchor.and_then(|it| Some((self.players.binary_search(&it.player).ok()?, it.elo)));
        let offset = anchor.map_or(0.0, |(place, elo)| elo - ELO_PER_LOG_ODDS * strengths[place]);
        let variances: Vec<_> = self.pairings.iter().map(|it| it.variance(&strengths)).collect();
        let rating = |(place, &player): (usize, &usize)| {
            // The sandwich estimate: each pairing's variance, by how far its points move this rating.
            let pull = |row: usize, it: &Pairing| inverse[row][it.first] - inverse[row][it.second];
            let relative = |it| pull(place, it) - anchor.map_or(0.0, |(fixed, _)| pull(fixed, it));
            let parts = self
                .pairings
                .iter()
                .zip(&variances)
                .map(|(it, variance)| relative(it).powi(2) * variance);
            let mut softened = self.pairings.iter().filter(|it| it.is_softened);
            Rating {
                player,
                elo: offset + ELO_PER_LOG_ODDS * strengths[place],
                margin: Z_95 * ELO_PER_LOG_ODDS * parts.sum::<f64>().sqrt(),
                is_one_sided: softened.any(|it| it.first == place || it.second == place),
            }
        };
        self.players.iter().enumerate().map(rating).collect()
    }

    /// Newton's method. It returns strengths that sum to 0, and the inverse of the Fisher information.
    fn fit(&self) -> (Vec<f64>, Matrix) {
        const MOST_STEPS: usize = 200;
        let size = self.players.len();
        let (mut strengths, mut inverse) = (vec![0.0; size], Matrix::new());
        for _ in 0..MOST_STEPS {
            // The games fix differences only. A constant in every cell pins the sum.
            let (mut information, mut surplus) = (vec![vec![1.0; size]; size], vec![0.0; size]);
            for pairing @ &Pairing { first, second, .. } in &self.pairings {
                let (score, games) = (pairing.expected_score(&strengths), pairing.games());
                for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                    surplus[own] += sign * (pairing.points() - games * score);
                    information[own][own] += games * score * (1.0 - score);
                    information[own][other] -= games * score * (1.0 - score);
                }
            }
            inverse = invert(information);
            let dot = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
            let step: Vec<f64> = inverse.iter().map(dot).collect();
            let longest = step.iter().fold(0.0, |longest: f64, it| longest.max(it.abs()));
            // A whole step can overshoot where the curve is flat.
            strengths.iter_mut().zip(step).for_each(|(it, step)| *it += step / longest.max(1.0));
            if longest < 1e-7 {
                break;
            }
        }
        (strengths, inverse)
    }
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no search for pivots.
fn invert(mut matrix: Matrix) -> Matrix {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[index] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::game_result::GameResult;
    use super::*;
    use crate::rules::board::Color;

    fn add(standings: &mut Standings, players: [usize; 2], half_points: usize, pair: Option<u64>) {
        let winner = [Some(Color::Black), None, Some(Color::White)][half_points];
        let (ending, faults) = Default::default();
        standings.add(&GameResult { players, winner, pair, ending, faults, fingerprint: None });
    }

    #[test]
    fn two_players_get_the_elo_and_range_of_a_published_test() {
        let (mut standings, mut pairs) = (Standings::default(), 0..);
        for (half_points, count) in [13, 318, 728, 408, 29].into_iter().enumerate() {
            for pair in pairs.by_ref().take(count) {
                add(&mut standings, [0, 1], half_points / 2, Some(pair));
                add(&mut standings, [0, 1], half_points - half_points / 2, Some(pair));
            }
        }
        let rated = &ratings(&standings, Some(Anchor { player: 1, elo: 3000.0 })).unwrap()[0];
        let text: Vec<_> =
            rated.iter().map(|it| format!("{:.2} {:.1}", it.elo, it.margin)).collect();
        assert_eq!(text, ["3014.17 6.8", "3000.00 0.0"]);
    }

    #[test]
    fn the_ranges_hold_the_true_ratings_19_times_in_20() {
        let (truth, mut rng) = ([-150.0, -50.0, 0.0, 200.0], Xoshiro256PlusPlus::seed_from_u64(1));
        let mut held = 0;
        for _ in 0..250 {
            let mut standings = Standings::default();
            for players @ [white, black] in [[0, 1], [0, 2], [1, 2], [3, 2]].repeat(100) {
                let score = 1.0 / (1.0 + 10_f64.powf((truth[black] - truth[white]) / 400.0));
                add(
                    &mut standings,
                    players,
                    (0..2).filter(|_| rng.random_bool(score)).count(),
                    None,
                );
            }
            let rated = &ratings(&standings, None).unwrap()[0];
            held +=
                rated.iter().filter(|it| (it.elo - truth[it.player]).abs() <= it.margin).count();
        }
        assert!((925..=975).contains(&held), "{held} of 1000");
    }

    #[test]
    fn sweeps_stay_finite_and_strangers_stay_apart() {
        let mut standings = Standings::default();
        for (players, half_points) in [([0, 1], 2), ([2, 3], 2), ([3, 4], 2), ([4, 2], 2)] {
            add(&mut standings, players, half_points, None);
        }
        let groups = ratings(&standings, None).unwrap();
        let show = |it: &Rating| (it.player, it.elo.round() as i32, it.is_one_sided);
        assert!(groups[0].iter().map(show).eq([(0, 95, true), (1, -95, true)]));
        assert!(groups[1].iter().map(show).eq([(2, 0, false), (3, 0, false), (4, 0, false)]));
    }
}
