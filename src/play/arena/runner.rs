//! Plays a match's games, several at a time.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use super::journal::Conditions;
use super::roster::{Entrant, MOST_RUNNING, Roster};
use super::schedule::{Format, GameSet, Schedule};
use super::scoresheet::{Scoresheet, Turns};
use crate::engine::search::Limits;
use crate::engine::tablebase::Tablebase;
use crate::play::adjudication::{Adjudication, Adjudicator, judge_by_tablebase};
use crate::play::openings::Openings;
use crate::play::player::{
    Action, Offence, PlayerError, PlayerSetup, PlayerSpec, named_limits, play_game,
};
use crate::rules::game::{Clock, Ending, Game, Outcome, TimeControl};
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::affinity::Cores;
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
    /// Whether the second game of a pair has an opening of its own.
    pub has_fresh_openings: bool,
    /// For each player that has no `tc=`.
    pub control: Option<TimeControl>,
    /// How far a player may overstep its time.
    pub margin: Duration,
    pub adjudication: Adjudication,
    /// Ends a game as soon as these tables know its result.
    pub tablebase: Option<Arc<Tablebase>>,
    /// They are asked only with at most so many pieces.
    pub tablebase_pieces: Option<NonZeroU32>,
    /// Whether each game that is played at once has cores of its own.
    pub pins_cores: bool,
    /// After each game.
    pub pause: Duration,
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
            has_fresh_openings: false,
            control: None,
            margin: Duration::ZERO,
            adjudication: Adjudication::default(),
            tablebase: None,
            tablebase_pieces: None,
            pins_cores: false,
            pause: Duration::ZERO,
            played: GameSet::default(),
        }
    }

    /// A game after its opening.
    pub(super) fn opening(&self, schedule: &Schedule, index: u64) -> Game {
        let round = schedule.round(index);
        self.openings.game(if self.has_fresh_openings { 2 * round + index % 2 } else { round })
    }

    fn tablebase_verdict(&self, position: &AnyPosition) -> Option<Outcome> {
        let pieces = position.board().occupied().count();
        let is_in_reach = self.tablebase_pieces.is_none_or(|most| pieces <= most.get());
        judge_by_tablebase(self.tablebase.as_ref().filter(|_| is_in_reach)?, position)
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
    tables: Vec<Table>,
}

/// Where one game after another is played.
#[derive(Default)]
struct Table {
    roster: Roster,
    cores: Option<Cores>,
}

impl Table {
    /// Engines inherit their cores from the thread that starts them.
    fn take_seat(&self) -> Result<(), PlayerError> {
        self.cores.iter().try_for_each(Cores::pin).map_err(cannot_pin)
    }
}

fn cannot_pin(error: std::io::Error) -> PlayerError {
    PlayerError::Setting(format!("cannot pin games to cores: {error}"))
}

/// What a running match tells.
pub(crate) enum News {
    /// A game's index, with White and Black.
    Started(u64, [usize; 2]),
    Finished(Box<Scoresheet>),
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

        let mut tables: Vec<_> = (0..threads).map(|_| Table::default()).collect();
        let mut own_cores = None;
        if games.rules.pins_cores {
            own_cores = Cores::share_out(1).map_err(cannot_pin)?.pop();
            let shares = Cores::share_out(threads).map_err(cannot_pin)?;
            tables.iter_mut().zip(shares).for_each(|(table, cores)| table.cores = Some(cores));
        }
        let names = games.start(players.len(), &mut tables[0])?;
        tables[1..].iter_mut().try_for_each(|table| games.start(2, table).map(drop))?;
        own_cores.iter().try_for_each(Cores::pin).map_err(cannot_pin)?;
        Ok(Self { games, names: tell_apart(&names, players), tables })
    }

    /// The players' names, told apart by their options or their order if need be.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether engines start anew between games: on request, when they are many, or the rules of castling change.
    pub fn restarts_players(&self) -> bool {
        self.games.specs.iter().any(|spec| spec.restarts)
            || self.names.len() > MOST_RUNNING
            || self.games.rules.openings.other_castling().is_some()
    }

    /// Plays the games, and tells `listen` as each starts and ends. Games that are cancelled are lost.
    /// A thread or a player that cannot be started is an error, which sets `setup.cancel`.
    pub fn run(self, mut listen: impl FnMut(News)) -> Result<(), PlayerError> {
        let games = &self.games;
        let remaining = &Mutex::new(games.schedule.remaining(&games.rules.played));
        let next = || remaining.lock().unwrap_or_else(PoisonError::into_inner).next();
        // Bounded, so that quick games cannot pile up ahead of a slow disk.
        let (sender, finished) = mpsc::sync_channel(2 * self.tables.len());
        thread::scope(|scope| {
            let spawned = self.tables.into_iter().try_for_each(move |mut table| {
                let sender = sender.clone();
                let play_on = move || -> Option<()> {
                    table.take_seat().or_else(|error| sender.send(Err(error))).ok()?;
                    loop {
                        let index = next().filter(|_| !games.setup.cancel.is_cancelled())?;
                        sender
                            .send(Ok(News::Started(index, games.schedule.players(index))))
                            .ok()?;
                        let sheet = games.play(index, &mut table.roster);
                        sender.send(sheet.map(Box::new).map(News::Finished)).ok()?;
                        thread::sleep(games.rules.pause);
                    }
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
                    Ok(news) => listen(news),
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
    fn start(&self, count: usize, table: &mut Table) -> Result<Vec<String>, PlayerError> {
        table.take_seat()?;
        let roster = &mut table.roster;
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
        let mut game = self.rules.opening(&self.schedule, index);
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
    ) -> Result<(Outcome, Turns), PlayerError> {
        let (mut adjudicator, mut turns) = (Adjudicator::new(self.rules.adjudication), Vec::new());
        let [white, black] = entrants;
        let outcome = play_game(
            game,
            [&mut *white.player, &mut *black.player],
            &self.setup.cancel,
            |game, turn| {
                if matches!(turn.action, Action::Move(_)) {
                    let clock = game.clock().filter(|it| it.control_of(turn.side).is_some());
                    turns.push((*turn, clock.map(|clock| clock.remaining(turn.side))));
                    let known = self.rules.tablebase_verdict(game.position());
                    let agreed =
                        adjudicator.judge(game.position(), turn.assessment.map(|it| it.score));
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
