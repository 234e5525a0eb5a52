//! Ratings fitted to all games at once, by maximum likelihood in the Bradley-Terry model, in which
//! a draw is half a win. Strengths here are log-odds of scoring.

use std::collections::{BTreeMap, HashSet};
use std::f64::consts::LN_10;

use super::linear::{self, Matrix};
use super::standings::{Standings, Tally};
use super::statistics::Z_95;

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The ranges need the inverse of a matrix with a row for each player.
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
        let kinds = [(1.0, &self.tally.singles[..]), (2.0, &self.tally.pairs.0[..])];
        kinds.into_iter().flat_map(|(games, counts)| {
            let kind =
                move |(halves, &count): (u8, &u64)| [count as f64, games, f64::from(halves) / 2.0];
            (0..).zip(counts).map(kind)
        })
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
        let size = self.players.len();
        // A bit for each player that such a chain leads to.
        let mut reach = vec![[0_u64; LARGEST_GROUP.div_ceil(64)]; size];
        let holds = |set: &[u64], place: usize| set[place / 64] >> (place % 64) & 1 == 1;
        for pairing @ &Pairing { first, second, .. } in &self.pairings {
            reach[first][second / 64] |= u64::from(pairing.points() > 0.0) << (second % 64);
            reach[second][first / 64] |=
                u64::from(pairing.points() < pairing.games()) << (first % 64);
        }
        for via in 0..size {
            let onward = reach[via];
            for set in reach.iter_mut().filter(|set| holds(&set[..], via)) {
                set.iter_mut().zip(onward).for_each(|(word, more)| *word |= more);
            }
        }
        for Pairing { first, second, tally, is_softened } in &mut self.pairings {
            *is_softened = !(holds(&reach[*first], *second) && holds(&reach[*second], *first));
            tally.singles[1] += u64::from(*is_softened);
        }
    }

    fn ratings(&self, anchor: Option<Anchor>) -> Vec<Rating> {
        let strengths = self.fit();
        let anchor =
            anchor.and_then(|it| Some((self.players.binary_search(&it.player).ok()?, it.elo)));
        let offset = anchor.map_or(0.0, |(place, elo)| elo - ELO_PER_LOG_ODDS * strengths[place]);
        let variances = self.variances(&strengths, anchor.map(|(place, _)| place));
        let softened = self.pairings.iter().filter(|it| it.is_softened);
        let one_sided: HashSet<_> = softened.flat_map(|it| [it.first, it.second]).collect();
        let rating = |(place, &player): (usize, &usize)| Rating {
            player,
            elo: offset + ELO_PER_LOG_ODDS * strengths[place],
            margin: Z_95 * ELO_PER_LOG_ODDS * variances[place].sqrt(),
            is_one_sided: one_sided.contains(&place),
        };
        self.players.iter().enumerate().map(rating).collect()
    }

    /// The sandwich estimate: each pairing's variance, by how far its points move each strength.
    fn variances(&self, strengths: &[f64], anchor: Option<usize>) -> Vec<f64> {
        let inverse = linear::invert(Information::at(strengths, &self.pairings).matrix());
        let mut variances = vec![0.0; strengths.len()];
        for pairing in &self.pairings {
            let (first, second) = (&inverse[pairing.first], &inverse[pairing.second]);
            let base = anchor.map_or(0.0, |place| first[place] - second[place]);
            let variance = pairing.variance(strengths);
            for (sum, (first, second)) in variances.iter_mut().zip(first.iter().zip(second)) {
                *sum += (first - second - base).powi(2) * variance;
            }
        }
        variances
    }

    /// Strengths that sum to 0, by Newton's method.
    fn fit(&self) -> Vec<f64> {
        const MOST_STEPS: usize = 200;
        let mut strengths = vec![0.0; self.players.len()];
        for _ in 0..MOST_STEPS {
            let mut surplus = vec![0.0; strengths.len()];
            for pairing in &self.pairings {
                let extra = pairing.points() - pairing.games() * pairing.expected_score(&strengths);
                surplus[pairing.first] += extra;
                surplus[pairing.second] -= extra;
            }
            let information = Information::at(&strengths, &self.pairings);
            let step = linear::solve(|vector| information.times(vector), surplus);
            let change = |it: &Pairing| (step[it.first] - step[it.second]).abs();
            let widest = self.pairings.iter().map(change).fold(0.0, f64::max);
            // A whole step can overshoot where the curve is flat.
            strengths.iter_mut().zip(&step).for_each(|(it, step)| *it += step / widest.max(1.0));
            if widest < 1e-8 {
                break;
            }
        }
        strengths
    }
}

/// The Fisher information. The games fix only differences, so a 1 in every cell pins the sum.
struct Information {
    size: usize,
    /// The two places of each pairing, and its weight.
    links: Vec<(usize, usize, f64)>,
}

impl Information {
    fn at(strengths: &[f64], pairings: &[Pairing]) -> Self {
        let link = |it: &Pairing| {
            let score = it.expected_score(strengths);
            (it.first, it.second, it.games() * score * (1.0 - score))
        };
        Self { size: strengths.len(), links: pairings.iter().map(link).collect() }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![vector.iter().sum(); self.size];
        for &(first, second, weight) in &self.links {
            let pull = weight * (vector[first] - vector[second]);
            product[first] += pull;
            product[second] -= pull;
        }
        product
    }

    fn matrix(&self) -> Matrix {
        let mut matrix = vec![vec![1.0; self.size]; self.size];
        for &(first, second, weight) in &self.links {
            for (own, other) in [(first, second), (second, first)] {
                matrix[own][own] += weight;
                matrix[own][other] -= weight;
            }
        }
        matrix
    }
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
    fn a_long_ladder_gets_the_gap_of_each_rung() {
        let mut standings = Standings::default();
        for player in 0..299 {
            [2, 2, 2, 0]
                .into_iter()
                .for_each(|it| add(&mut standings, [player, player + 1], it, None));
        }
        let rated = &ratings(&standings, Some(Anchor { player: 299, elo: 0.0 })).unwrap()[0];
        // A score of 75% is 400 log 3 Elo, and the rungs' errors are independent.
        assert!((rated[0].elo - 299.0 * 400.0 * 3_f64.log10()).abs() < 0.01);
        assert!((rated[0].margin / rated[298].margin - 299_f64.sqrt()).abs() < 0.001);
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
