//! The score so far.

use std::collections::{BTreeMap, HashMap};

use super::scoresheet::Scoresheet;
use super::statistics::Pentanomial;
use crate::rules::game::Ending;

/// A match's results, from the first player's side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Standings {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Of the pairs that are complete.
    pub pairs: Pentanomial,
    /// How many games ended in each way.
    pub endings: BTreeMap<String, u64>,
    /// The half-points from each pair that still lacks a game. Games end in any order.
    waiting: HashMap<u64, usize>,
}

impl Standings {
    pub fn add(&mut self, sheet: &Scoresheet) {
        let (count, half_points) = match sheet.outcome.winner.map(|color| sheet.player_of(color)) {
            Some(0) => (&mut self.wins, 2),
            None => (&mut self.draws, 1),
            Some(_) => (&mut self.losses, 0),
        };
        *count += 1;
        let pair = sheet.index / 2;
        if let Some(earlier) = self.waiting.remove(&pair) {
            self.pairs.0[earlier + half_points] += 1;
        } else {
            self.waiting.insert(pair, half_points);
        }
        *self.endings.entry(label(&sheet.outcome.ending)).or_default() += 1;
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The first player's share of the points, once there are any.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }
}

fn label(ending: &Ending) -> String {
    match ending {
        Ending::Rule(status) => status.to_string().trim_start_matches("the ").into(),
        Ending::Resignation => "resignation".into(),
        Ending::Agreement => "agreement".into(),
        Ending::FlagFall(_) => "time".into(),
        Ending::Forfeit(_) => "forfeit".into(),
        Ending::Adjudication => "adjudication".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::Color::{Black, White};
    use crate::rules::game::{Game, Outcome};

    #[test]
    fn games_find_their_pairs_in_any_order() {
        let mut standings = Standings::default();
        let games =
            [(3, Some(Black)), (0, Some(White)), (5, Some(White)), (2, None), (1, Some(White))];
        for (index, winner) in games {
            standings.add(&Scoresheet {
                index,
                outcome: Outcome { winner, ending: Ending::Adjudication },
                game: Game::new(),
                turns: Vec::new(),
                started: std::time::UNIX_EPOCH,
            });
        }
        assert_eq!((standings.wins, standings.draws, standings.losses), (2, 1, 2));
        assert_eq!((standings.pairs.0, standings.score()), ([0, 0, 1, 1, 0], Some(0.5)));
        assert_eq!(standings.endings["adjudication"], 5);
    }
}
