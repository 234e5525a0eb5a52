//! Plays a match's games, several at a time.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use super::journal::Conditions;
use super::roster::{Entrant, MOST_RUNNING, Roster};
use super::schedule::{Format, GameSet, Schedule};
use super::scoresheet::Scoresheet;
use crate::engine::search::Limits;
use crate::engine::tablebase::Tablebase;
use crate::play::adjudication::{Adjudication, Adjudicator, judge_by_tablebase};
use crate::play::openings::Openings;
use crate::play::player::{
    Action, Offence, PlayerError, PlayerSetup, PlayerSpec, Turn, named_limits, play_game,
};
use crate::rules::game::{Clock, Ending, Game, Outcome, TimeControl};
use crate::rules::position::Position;
use crate::support::crew::STACK_BYTES;

/// For a player that has no limit of any kind.
const DEFAULT_CONTROL: &str = "2+0.02";

/// What is played.
#[derive(Clone)]
pub(crate) struct Rules {
    /// For each pairing.
    pub games: u64,
    pub format: Format,
    pub openings: Arc<Openings>,
    /// For each player that has no `tc=`.
    pub control: Option<TimeControl>,
    /// How far a player may overstep its time.
    pub margin: Duration,
    pub adjudication: Adjudication,
    /// Ends a game as soon as these tables know its result.
    pub tablebase: Option<Arc<Tablebase>>,
    /// Games to leave out, since an earlier run has played them.
    pub played: GameSet,
}

impl Rules {
    /// So many games from the first, with no adjudication.
    pub fn new(games: u64, openings: Openings) -> Self {
        Self {
            games,
            format: Format::default(),
            openings: Arc::new(openings),
            control: None,
            margin: Duration::ZERO,
            adjudication: Adjudication::default(),
            tablebase: None,
            played: GameSet::default(),
        }
    }

    /// The time control of a player, whose other limits come from it and from `shared`.
    pub fn control_of(&self, spec: &PlayerSpec, shared: &Limits) -> Option<TimeControl> {
        let default =
            || DEFAULT_CONTROL.parse().ok().filter(|_| !spec.limits_over(shared).is_bounded());
        spec.control.or(self.control).or_else(default)
    }
}

/// A match between two players or more, which are ready.
pub(crate) struct Match {
    games: Games,
    names: Vec<String>,
    /// One for each thread.
    rosters: Vec<Roster>,
}

/// What the threads share.
struct Games {
    rules: Rules,
    schedule: Schedule,
    specs: Vec<PlayerSpec>,
    controls: Vec<Option<TimeControl>>,
    setup: PlayerSetup,
}

impl Match {
    /// Starts the players, so that a wrong command, option or variant is an error now and not a run
    /// of forfeits later. The match ends early when `setup.cancel` is set.
    pub fn prepare(
        players: impl AsRef<[PlayerSpec]>,
        setup: &PlayerSetup,
        rules: Rules,
        concurrency: u64,
    ) -> Result<Self, PlayerError> {
        let players = players.as_ref();
        let schedule = Schedule::new(players.len(), rules.format, rules.games);
        let threads = schedule.remaining(&rules.played).take(concurrency as usize).count().max(1);
        let controls = players.iter().map(|spec| rules.control_of(spec, &setup.limits)).collect();
        let mut specs = players.to_vec();
        specs.iter_mut().for_each(|spec| spec.control = None);
        let games = Games { rules, schedule, specs, controls, setup: setup.clone() };

        let mut rosters: Vec<_> = (0..threads).map(|_| Roster::default()).collect();
        let names = games.start(players.len(), &mut rosters[0])?;
        rosters[1..].iter_mut().try_for_each(|roster| games.start(2, roster).map(drop))?;
        Ok(Self { games, names: tell_apart(&names, players), rosters })
    }

    /// The players' names, told apart by their options or their order if need be.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether engines start anew between games: when they are many, or the rules of castling change.
    pub fn restarts_players(&self) -> bool {
        self.names.len() > MOST_RUNNING || self.games.rules.openings.other_castling().is_some()
    }

    /// Plays the games, and hands each to `on_game` as it ends. Games that are cancelled are lost.
    /// A thread or a player that cannot be started is an error, which sets `setup.cancel`.
    pub fn run(self, mut on_game: impl FnMut(Scoresheet)) -> Result<(), PlayerError> {
        let games = &self.games;
        let remaining = &Mutex::new(games.schedule.remaining(&games.rules.played));
        let next = || remaining.lock().unwrap_or_else(PoisonError::into_inner).next();
        // Bounded, so that quick games cannot pile up ahead of a slow disk.
        let (sender, finished) = mpsc::sync_channel(self.rosters.len());
        thread::scope(|scope| {
            let spawned = self.rosters.into_iter().try_for_each(move |mut roster| {
                let sender = sender.clone();
                let play_on = move || {
                    while let Some(index) = next().filter(|_| !games.setup.cancel.is_cancelled())
                        && sender.send(games.play(index, &mut roster)).is_ok()
                    {}
                };
                let thread = thread::Builder::new().stack_size(STACK_BYTES);
                thread.spawn_scoped(scope, play_on).map(drop)
            });
            let no_thread = |error| {
                PlayerError::Failed(format!("cannot start a thread for each game: {error}"))
            };
            let mut failure = None;
            for game in spawned.err().map(no_thread).map(Err).into_iter().chain(finished) {
                match game {
                    Ok(sheet) => on_game(sheet),
                    Err(PlayerError::Cancelled) => {}
                    Err(error) => {
                        games.setup.cancel.cancel();
                        failure.get_or_insert(error);
                    }
                }
            }
            failure.map_or(Ok(()), Err)
        })
    }
}

impl Games {
    /// Gets the first `count` players ready, and returns their names.
    fn start(&self, count: usize, roster: &mut Roster) -> Result<Vec<String>, PlayerError> {
        let start = |id| {
            let mut entrant = roster.take(id, &self.specs[id], &self.setup)?;
            let openings = &self.rules.openings;
            for opening in openings.other_castling().into_iter().chain([&openings.game(0)]) {
                entrant.player.prepare(opening)?;
            }
            let name = entrant.player.name();
            roster.put_back(entrant);
            Ok(name)
        };
        (0..count).map(start).collect()
    }

    fn play(&self, index: u64, roster: &mut Roster) -> Result<Scoresheet, PlayerError> {
        let players = self.schedule.players(index);
        let [white, black] = [0, 1].map(|side| {
            // A random player's moves depend on the game alone, whichever thread it falls to.
            let seed = self.setup.seed.rotate_left(32) ^ (2 * index + (side as u64 ^ (index % 2)));
            let id = players[side];
            roster.take(id, &self.specs[id], &PlayerSetup { seed, ..self.setup.clone() })
        });
        let mut entrants = [white?, black?];
        let mut game = self.rules.openings.game(self.schedule.round(index));
        if let Some(clock) =
            Clock::with_odds(players.map(|id| self.controls[id]), self.rules.margin)
        {
            game.set_clock(clock);
        }
        let (started, earlier) =
            (SystemTime::now(), entrants.each_ref().map(|it| it.faults.counts()));
        let (outcome, turns) = self.referee(&mut game, &mut entrants)?;
        let faults = [0, 1].map(|side| entrants[side].faults.counts() - earlier[side]);
        entrants.into_iter().for_each(|entrant| roster.put_back(entrant));
        Ok(Scoresheet { index, players, outcome, faults, game, turns, started })
    }

    fn referee(
        &self,
        game: &mut Game,
        entrants: &mut [Entrant; 2],
    ) -> Result<(Outcome, Vec<Turn>), PlayerError> {
        let (mut adjudicator, mut turns) = (Adjudicator::new(self.rules.adjudication), Vec::new());
        let [white, black] = entrants;
        let outcome = play_game(
            game,
            [&mut *white.player, &mut *black.player],
            &self.setup.cancel,
            |game, turn| {
                if matches!(turn.action, Action::Move(_)) {
                    turns.push(*turn);
                    let (position, score) = (game.position(), turn.assessment.map(|it| it.score));
                    let known = self
                        .rules
                        .tablebase
                        .as_ref()
                        .and_then(|it| judge_by_tablebase(it, position));
                    let agreed = adjudicator.judge(turn.side, position.fullmove_number(), score);
                    if let Some(outcome) = known.or(agreed) {
                        game.end(outcome);
                    }
                }
            },
        );
        let outcome = outcome.ok_or(PlayerError::Cancelled)?;
        if let Ending::FlagFall(late) = outcome.ending {
            entrants[late.index()].faults.record(Offence::TimeLoss);
        }
        Ok((outcome, turns))
    }
}

fn tell_apart(names: &[String], specs: &[PlayerSpec]) -> Vec<String> {
    let is_unique =
        |names: &[String], id: usize| names.iter().filter(|it| **it == names[id]).count() == 1;
    let with_options = |id: usize| match specs[id].options_text() {
        options if options.is_empty() || is_unique(names, id) => names[id].clone(),
        options => format!("{} ({options})", names[id]),
    };
    let longer: Vec<_> = (0..names.len()).map(with_options).collect();
    let name = |id| match ('A'..='Z').nth(id) {
        _ if is_unique(&longer, id) => longer[id].clone(),
        Some(letter) => format!("{} ({letter})", names[id]),
        None => format!("{} ({})", names[id], id + 1),
    };
    (0..names.len()).map(name).collect()
}

/// Every limit on a move: `tc 2+0.02, depth 9`, or where they differ `tc 10 against nodes 500`.
pub(crate) fn describe_limits(
    players: &[PlayerSpec],
    setup: &PlayerSetup,
    rules: &Rules,
) -> String {
    let describe = |spec: &PlayerSpec| {
        let limits = spec.limits_over(&setup.limits);
        let named = named_limits(rules.control_of(spec, &setup.limits), &limits);
        named.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
    };
    let each: Vec<_> = players.iter().map(describe).collect();
    if each.iter().all(|limits| *limits == each[0]) {
        each[0].clone()
    } else {
        each.join(" against ")
    }
}

/// All but the openings that must stay the same for further games to count with earlier ones.
pub(crate) fn conditions(players: &[PlayerSpec], setup: &PlayerSetup, rules: &Rules) -> Conditions {
    // A checksum, since a command can show more of a machine than its owner would publish.
    let specs = players.iter().map(|spec| format!("{},{}\n", spec.kind, spec.options_text()));
    let checksum = crc32fast::hash(specs.collect::<String>().as_bytes());
    let Adjudication { resign, draw, max_moves } = rules.adjudication;
    let conditions = [
        Some(format!("players and options {checksum:08x}")),
        Some(format!("seed {}", setup.seed)),
        Some(describe_limits(players, setup, rules)),
        (rules.format == Format::Gauntlet && players.len() > 2).then(|| "gauntlet".into()),
        (!rules.margin.is_zero()).then(|| format!("time-margin {}", rules.margin.as_millis())),
        setup.hash.map(|megabytes| format!("hash {megabytes}")),
        setup.threads.map(|threads| format!("threads {threads}")),
        setup.ponder.then(|| "ponder".into()),
        resign.map(|rule| format!("resign {rule}")),
        draw.map(|rule| format!("draw {rule}")),
        max_moves.map(|moves| format!("max-moves {moves}")),
        rules.tablebase.as_ref().map(|tables| format!("syzygy {} pieces", tables.reach())),
    ];
    Conditions::new(conditions.into_iter().flatten())
}
