//! Plays the iterations of a tune.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::parameter::Parameter;
use super::spsa::Perturbation;
use crate::play::arena::{
    Conditions, GameSet, Match, News, Rules, Scoresheet, Standings, conditions,
};
use crate::play::player::{PlayerError, PlayerSetup, PlayerSpec};

/// How often an iteration is played before the tune gives up on the engine.
const ATTEMPTS: u32 = 3;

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
    /// One in which faults decide most games says nothing of the values, and is played again.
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
        for _ in 0..ATTEMPTS {
            if let Some(lead) = self.play(&sides, number, &mut on_game)? {
                let values =
                    current().zip(&drawn).map(|((it, value), drawn)| drawn.update(it, value, lead));
                return Ok(Iteration { number, values: values.collect() });
            }
        }
        let [first, second] = sides.map(|side| side.options_text());
        Err(PlayerError::Failed(format!(
            "faults decided most games of iteration {number}, {ATTEMPTS} times in a row, \
             between the options '{first}' and '{second}'"
        )))
    }

    /// The first side's wins less its losses, unless faults decided most of the games.
    fn play(
        &self,
        sides: &[PlayerSpec; 2],
        number: u64,
        on_game: &mut impl FnMut(&Scoresheet),
    ) -> Result<Option<f64>, PlayerError> {
        // The iterations are stretches of one long match, so each has openings of its own.
        let (games, played) =
            (number * self.rules.games, GameSet::first((number - 1) * self.rules.games));
        let mut forfeits = 0;
        let (rules, mut standings) =
            (Rules { games, played, ..self.rules.clone() }, Standings::default());
        Match::prepare(sides, &self.setup, rules, self.concurrency)?.run(|news| {
            let News::Finished(sheet) = news else { return };
            standings.add(&sheet.result());
            forfeits += u64::from(sheet.is_forfeited());
            on_game(&sheet);
        })?;
        if standings.games() < self.rules.games {
            return Err(PlayerError::Cancelled);
        }
        let tally = standings.between(0, 1);
        Ok((2 * forfeits <= self.rules.games).then_some(tally.wins as f64 - tally.losses as f64))
    }

    fn engine_with(&self, values: impl Iterator<Item = f64>) -> PlayerSpec {
        let mut engine = self.engine.clone();
        for (parameter, value) in self.parameters.iter().zip(values) {
            engine.set_option(&parameter.name, value.to_string());
        }
        engine
    }
}
