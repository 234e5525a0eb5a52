//! Plays a match's games, several at a time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::SystemTime;
use std::{io, thread};

use super::scoresheet::{Scoresheet, player_of};
use crate::engine::search::STACK_BYTES;
use crate::play::adjudication::{Adjudication, Adjudicator};
use crate::play::openings::Openings;
use crate::play::player::{
    Action, Fault, Faults, Player, PlayerError, PlayerKind, PlayerSetup, PlayerSpec, play_game,
};
use crate::rules::game::{Clock, Ending, TimeControl};
use crate::rules::position::Position;

/// What is played.
pub(crate) struct Rules {
    pub games: u64,
    pub openings: Openings,
    pub control: Option<TimeControl>,
    pub adjudication: Adjudication,
}

/// Both players, first and second, for one game at a time.
type Table = [Box<dyn Player>; 2];

/// A match whose players are ready.
pub(crate) struct Match {
    schedule: Schedule,
    tables: Vec<Table>,
}

/// What the tables share.
struct Schedule {
    rules: Rules,
    specs: [PlayerSpec; 2],
    setups: [PlayerSetup; 2],
    next_game: AtomicU64,
}

impl Match {
    /// Starts the players of every table, so that a wrong command, option or variant is an error
    /// now and not a run of forfeits later. The match ends early when `setup.cancel` is set.
    pub fn prepare(
        specs: [PlayerSpec; 2],
        setup: &PlayerSetup,
        rules: Rules,
        concurrency: u64,
    ) -> Result<Self, PlayerError> {
        let setups = [(); 2].map(|()| PlayerSetup { faults: Faults::default(), ..setup.clone() });
        let schedule = Schedule { rules, specs, setups, next_game: AtomicU64::new(0) };
        let tables = (0..concurrency.min(schedule.rules.games).max(1))
            .map(|_| Ok([schedule.seat(0)?, schedule.seat(1)?]))
            .collect::<Result<_, _>>()?;
        Ok(Self { schedule, tables })
    }

    /// The players' names, told apart by their options or their order if need be.
    pub fn names(&self) -> [String; 2] {
        let names = self.tables[0].each_ref().map(|player| player.name());
        let options = self.schedule.specs.each_ref().map(PlayerSpec::options_text);
        [0, 1].map(|side| match (&names[side], &options[side]) {
            (name, _) if names[0] != names[1] => name.clone(),
            (name, _) if options[0] == options[1] => format!("{name} ({})", ["A", "B"][side]),
            (name, options) if options.is_empty() => name.clone(),
            (name, options) => format!("{name} ({options})"),
        })
    }

    /// Each player's faults, which go on being counted as the match runs.
    pub fn faults(&self) -> [Faults; 2] {
        self.schedule.setups.each_ref().map(|setup| setup.faults.clone())
    }

    /// Plays the games, and hands each to `on_game` as it ends. Games that are cancelled are lost.
    pub fn run(self, on_game: impl FnMut(Scoresheet)) -> io::Result<()> {
        let (schedule, (sender, finished)) = (&self.schedule, mpsc::channel());
        thread::scope(|scope| {
            let spawned = self.tables.into_iter().try_for_each(move |mut table| {
                let sender = sender.clone();
                let play_on = move || {
                    while let Some(sheet) = schedule.play_next(&mut table)
                        && sender.send(sheet).is_ok()
                    {}
                };
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, play_on)
                    .map(drop)
            });
            if spawned.is_err() {
                schedule.setups[0].cancel.cancel();
            }
            finished.into_iter().for_each(on_game);
            spawned
        })
    }
}

impl Schedule {
    fn seat(&self, side: usize) -> Result<Box<dyn Player>, PlayerError> {
        let mut player = self.specs[side].build(&self.setups[side])?;
        player.prepare(&self.rules.openings.game(0))?;
        Ok(player)
    }

    /// `None` once the match is over or cancelled.
    fn play_next(&self, table: &mut Table) -> Option<Scoresheet> {
        let index = self.next_game.fetch_add(1, Ordering::Relaxed);
        if index >= self.rules.games || self.setups[0].cancel.is_cancelled() {
            return None;
        }
        self.reseed(table, index);
        let sheet = self.play(table, index)?;
        if let Ending::FlagFall(late) = sheet.outcome.ending {
            self.setups[player_of(late, index)].faults.record(Fault::TimeLoss);
        }
        Some(sheet)
    }

    /// Makes a random player's moves depend on the game alone, whichever table it falls to.
    fn reseed(&self, table: &mut Table, index: u64) {
        for side in (0..2).filter(|&side| self.specs[side].kind == PlayerKind::Random) {
            let seed = self.setups[side].seed.rotate_left(32) ^ (2 * index + side as u64);
            let setup = PlayerSetup { seed, ..PlayerSetup::default() };
            if let Ok(player) = self.specs[side].build(&setup) {
                table[side] = player;
            }
        }
    }

    fn play(&self, [first, second]: &mut Table, index: u64) -> Option<Scoresheet> {
        let mut game = self.rules.openings.game(index / 2);
        if let Some(control) = self.rules.control {
            game.set_clock(Clock::new(control));
        }
        let mut players: [&mut dyn Player; 2] = [first.as_mut(), second.as_mut()];
        players.rotate_left((index % 2) as usize);
        let (started, mut turns) = (SystemTime::now(), Vec::new());
        let mut adjudicator = Adjudicator::new(self.rules.adjudication);
        let outcome = play_game(&mut game, players, &self.setups[0].cancel, |game, turn| {
            if matches!(turn.action, Action::Move(_)) {
                turns.push(*turn);
                let (number, score) =
                    (game.position().fullmove_number(), turn.assessment.map(|it| it.score));
                if let Some(outcome) = adjudicator.judge(turn.side, number, score) {
                    game.end(outcome);
                }
            }
        })?;
        Some(Scoresheet { index, outcome, game, turns, started })
    }
}
