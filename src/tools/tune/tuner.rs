//! Plays the iterations of a tune.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::parameter::Parameter;
use super::spsa::Perturbation;
use crate::play::arena::{Conditions, GameSet, Match, Rules, Scoresheet, Standings, conditions};
use crate::play::player::{PlayerError, PlayerSetup, PlayerSpec};

/// A tune. Its random choices follow from `setup.seed` and the iteration's number alone, so an
/// interrupted tune goes on as it would have.
pub(crate) struct Tuner {
    pub engine: PlayerSpec,
    pub parameters: Vec<Parameter>,
    pub iterations: u64,
    pub setup: PlayerSetup,
    /// Its `games` are those of one iteration.
    pub rules: Rules,
    pub concurrency: u64,
}

/// Where a tune stands after an iteration. Number 0 is its start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Iteration {
    pub number: u64,
    /// One for each parameter. An integer's has a fraction too.
    pub values: Vec<f64>,
}

impl Tuner {
    pub fn start(&self) -> Iteration {
        Iteration { number: 0, values: self.parameters.iter().map(|it| it.start).collect() }
    }

    /// What must stay the same when it is resumed, besides the parameters.
    pub(super) fn conditions(&self) -> Conditions {
        let shared = conditions(std::slice::from_ref(&self.engine), &self.setup, &self.rules);
        shared.with(format!("pairs {}", self.rules.games / 2))
    }

    /// Makes sure now that the engine takes every value that it may be sent later.
    pub fn check_ranges(&self) -> Result<(), PlayerError> {
        let at = |value: fn(&Parameter) -> f64| self.engine_with(self.parameters.iter().map(value));
        let rules = Rules { games: 0, ..self.rules.clone() };
        Match::prepare([at(|it| it.min), at(|it| it.max)], &self.setup, rules, 1).map(drop)
    }

    /// Plays the iteration after `last`. `on_game` hears each game. A cancelled iteration is lost.
    pub fn iterate(
        &self,
        last: &Iteration,
        mut on_game: impl FnMut(&Scoresheet),
    ) -> Result<Iteration, PlayerError> {
        let number = last.number + 1;
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.setup.seed.rotate_left(32) ^ number);
        let current = || self.parameters.iter().zip(last.values.iter().copied());
        let drawn: Vec<_> = current()
            .map(|(it, value)| Perturbation::draw(it, value, number, self.iterations, rng))
            .collect();
        let sides = [0, 1].map(|side| self.engine_with(drawn.iter().map(|it| it.sides[side])));

        // The iterations are stretches of one long match, so each has openings of its own.
        let (games, played) =
            (number * self.rules.games, GameSet::first(last.number * self.rules.games));
        let (rules, mut standings) =
            (Rules { games, played, ..self.rules.clone() }, Standings::default());
        Match::prepare(sides, &self.setup, rules, self.concurrency)?.run(|sheet| {
            standings.add(&sheet.result());
            on_game(&sheet);
        })?;
        if standings.games() < self.rules.games {
            return Err(PlayerError::Cancelled);
        }
        let tally = standings.between(0, 1);
        let lead = tally.wins as f64 - tally.losses as f64;
        let values =
            current().zip(&drawn).map(|((it, value), drawn)| drawn.update(it, value, lead));
        Ok(Iteration { number, values: values.collect() })
    }

    fn engine_with(&self, values: impl Iterator<Item = f64>) -> PlayerSpec {
        let mut engine = self.engine.clone();
        for (parameter, value) in self.parameters.iter().zip(values) {
            engine.set_option(&parameter.name, value.to_string());
        }
        engine
    }
}
