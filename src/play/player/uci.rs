//! Any UCI engine as a player.

use std::path::PathBuf;
use std::time::Duration;

use super::external::{CommandLine, Deadline, EngineError, EngineProcess, EngineRules};
use super::faults::Offence;
use super::minimax::DEFAULT_MOVETIME;
use super::ponder::{expected_game, is_ponder_hit};
use super::setup::{PlayerSetup, Setting};
use super::traits::{Action, Assessment, Player, PlayerError};
use crate::engine::search::{Limits, Report};
use crate::formats::uci::{Command, Go, Info, OptionKind, Reply};
use crate::rules::board::{Color, Move};
use crate::rules::game::Game;
use crate::rules::notation::{self, MoveError};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::cancel::Cancel;

/// A UCI engine in a process of its own. If it crashes, hangs, floods its output or plays an
/// illegal move, it forfeits that game and gets a fresh process for the next. Dropping the player
/// ends the process and everything that it started. With its `Ponder` option on, it ponders.
///
/// ```
/// use tabiya::{Cancel, Game, Limits, PlayerError, RandomPlayer, UciPlayer, play_game};
///
/// fn try_out(command: &str) -> Result<Game, PlayerError> {
///     let mut engine = UciPlayer::start(command, Limits::depth(4))?;
///     engine.set_option("Hash", "16")?;
///     let mut game = Game::new();
///     play_game(&mut game, [&mut engine, &mut RandomPlayer::new(1)], &Cancel::new(), |_, _| {});
///     Ok(game)
/// }
///
/// let error = try_out("no-such-engine --uci").unwrap_err();
/// assert!(error.to_string().starts_with("no-such-engine --uci cannot be started"));
/// ```
#[derive(Debug)]
pub struct UciPlayer {
    command: CommandLine,
    pub(super) name: String,
    /// Repeated to every fresh process.
    settings: Vec<Setting>,
    setup: PlayerSetup,
    process: Option<EngineProcess>,
    /// The rules that the process has been told to play, once it has.
    rules: Option<EngineRules>,
    assessment: Option<Assessment>,
    /// The game that the process is pondering on.
    pondering: Option<Game>,
}

impl UciPlayer {
    /// Starts a program, whose arguments are split at spaces outside quotes. A bare name is looked
    /// for in `PATH` and then `/usr/games`. It thinks within `limits` and the game's clock, or with
    /// neither for a second.
    pub fn start(command: &str, limits: Limits) -> Result<Self, PlayerError> {
        let line = CommandLine::parse(command).map_err(|error| blame(command, error))?;
        Self::launch(line, &[], PlayerSetup { limits, ..PlayerSetup::default() })
    }

    pub(super) fn launch(
        command: CommandLine,
        own: &[Setting],
        setup: PlayerSetup,
    ) -> Result<Self, PlayerError> {
        let (process, settings) = start_engine(&command, own, &setup)?;
        let (name, process) = (process.name().into(), Some(process));
        Ok(Self {
            command,
            name,
            settings,
            setup,
            process,
            rules: None,
            assessment: None,
            pondering: None,
        })
    }

    /// Sets one of the engine's options. It is an error if the engine does not offer it.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), PlayerError> {
        let set = self.process().and_then(|process| process.set_option(name, Some(value)));
        set.map_err(|error| blame(&self.name, error))?;
        self.settings.push(Setting { name: name.into(), value: Some(value.into()) });
        Ok(())
    }

    /// Names the file that defines the variant, which the engine gets as `VariantPath`.
    pub fn set_variant_file(&mut self, path: impl Into<PathBuf>) {
        self.setup.variant_file = Some(path.into());
    }

    /// Sets how long the engine may take to get ready, or over a move that no clock limits, before
    /// it is taken to have hung. The default is a minute.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.setup.timeout = timeout;
    }

    /// Whether the engine offers an option.
    pub fn has_option(&self, name: &str) -> bool {
        self.process.as_ref().is_some_and(|process| process.option(name).is_some())
    }

    /// Has the engine search the game's position, and returns its best line. `listen` hears each
    /// line as it improves. After other rules, call [`Player::prepare`] first.
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        cancel: &Cancel,
        listen: impl FnMut(&Report),
    ) -> Result<Report, PlayerError> {
        self.ask_for_lines(game, limits, cancel, listen).map_err(|error| self.fail(error, cancel))
    }

    fn ask_for_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        cancel: &Cancel,
        mut listen: impl FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let (go, mut best) = (go_command(game.position(), limits), None);
        let allowed =
            go.movetime.map_or(Duration::MAX, |time| time.saturating_add(self.setup.timeout));
        let deadline = Deadline::after(allowed, cancel);
        self.search(game, go, &deadline)?;
        let (mv, _) = self.best_move(game.position(), &deadline, |_, info| {
            if info.bound.is_none() || best.is_none() {
                let report = Report::of_info(game.position(), info).inspect(&mut listen);
                best = report.filter(|report| report.rank == 1).or(best.take());
            }
        })?;
        let best = best.ok_or(EngineError::NoScore)?;
        Ok(if best.best_move() == Some(mv) { best } else { Report { line: vec![mv], ..best } })
    }

    /// For work that UCI has no words for.
    pub(crate) fn into_process(mut self) -> Result<EngineProcess, PlayerError> {
        let name = self.name.clone();
        self.process().map_err(|error| blame(&name, error))?;
        self.process.ok_or(PlayerError::Cancelled)
    }

    /// The running process, or else a fresh one.
    fn process(&mut self) -> Result<&mut EngineProcess, EngineError> {
        let process = match self.process.take() {
            Some(process) => process,
            None => {
                (self.rules, self.pondering) = (None, None);
                let mut process =
                    EngineProcess::start(&self.command, &ready_deadline(&self.setup))?;
                apply(&mut process, &self.settings)?;
                process
            }
        };
        Ok(self.process.insert(process))
    }

    fn begin_game(&mut self, game: &Game) -> Result<(), EngineError> {
        self.stop_pondering(&ready_deadline(&self.setup))?;
        let needed = EngineRules::of(game.start());
        if self.rules.as_ref().is_some_and(|rules| *rules != needed) {
            self.process = None;
        }
        let knows_rules = self.process.is_some() && self.rules.is_some();
        let (file, deadline) = (self.setup.variant_file.clone(), ready_deadline(&self.setup));
        let process = self.process()?;
        if !knows_rules {
            process.set_rules(game.start(), file.as_deref())?;
        }
        process.send(&Command::NewGame)?;
        process.synchronise(&deadline)?;
        self.rules = Some(needed);
        Ok(())
    }

    fn think(&mut self, game: &Game, cancel: &Cancel) -> Result<Move, EngineError> {
        if self.process.is_none() || self.rules.is_none() {
            self.begin_game(game)?;
        }
        let go = go_in_game(game, &self.setup.limits);
        let patience = self.setup.untimed_move.unwrap_or(self.setup.timeout);
        let untimed = patience.saturating_add(go.movetime.unwrap_or_default());
        let deadline = Deadline::after(until_flag_fall(game).unwrap_or(untimed), cancel);
        if self.pondering.take_if(|expected| is_ponder_hit(expected, game)).is_some() {
            self.process()?.send(&Command::PonderHit)?;
        } else {
            self.search(game, go, &deadline)?;
        }
        let position = game.position();
        let (best, reply) =
            self.best_move(position, &deadline, |player, info| player.read_info(position, info))?;
        self.start_pondering(game, best, reply);
        Ok(best)
    }

    fn search(&mut self, game: &Game, go: Go, deadline: &Deadline) -> Result<(), EngineError> {
        if self.process.is_none() || self.rules.is_none() {
            self.begin_game(game)?;
        }
        self.stop_pondering(deadline)?;
        self.process()?.send(&since_last_pass(game))?;
        self.process()?.send(&Command::Go(go))
    }

    /// Waits for the end of a search, and returns the move and the reply that is expected.
    fn best_move(
        &mut self,
        position: &AnyPosition,
        deadline: &Deadline,
        mut hear: impl FnMut(&mut Self, &Info),
    ) -> Result<(Move, Option<String>), EngineError> {
        loop {
            match self.process()?.read_reply("bestmove", deadline)? {
                Reply::Info(info) => hear(self, &info),
                Reply::BestMove { best, ponder } => {
                    return Ok((legal_move(position, best)?, ponder));
                }
                _ => {}
            }
        }
    }

    fn start_pondering(&mut self, game: &Game, best: Move, reply: Option<String>) {
        let option = self.settings.iter().rfind(|setting| setting.is_named("Ponder"));
        if !option
            .and_then(|it| it.value.as_ref())
            .is_some_and(|it| it.eq_ignore_ascii_case("true"))
        {
            return;
        }
        let mut position = game.position().clone();
        position.make(best);
        let reply = legal_move(&position, reply).ok();
        if let Some(expected) = reply.and_then(|reply| expected_game(game, best, reply)) {
            let go = Go { ponder: true, ..go_in_game(&expected, &self.setup.limits) };
            // The move stands. An engine that has failed since then shows it at its next turn.
            self.pondering =
                self.search(&expected, go, &ready_deadline(&self.setup)).ok().map(|()| expected);
        }
    }

    fn stop_pondering(&mut self, deadline: &Deadline) -> Result<(), EngineError> {
        if let (Some(_), Some(process)) = (self.pondering.take(), &mut self.process) {
            process.send(&Command::Stop)?;
            while !matches!(process.read_reply("bestmove", deadline)?, Reply::BestMove { .. }) {}
        }
        Ok(())
    }

    fn read_info(&mut self, position: &AnyPosition, info: &Info) {
        if let Some(score) = info.score
            && info.rank.is_none_or(|rank| rank <= 1)
        {
            let depth = info.depth.or(self.assessment.map(|last| last.depth)).unwrap_or(0);
            let (selective_depth, nodes) = (info.selective_depth, info.nodes);
            self.assessment = Some(Assessment { score, depth, selective_depth, nodes });
        }
        if let (Some(assessment), Some(_)) = (&mut self.assessment, info.nodes) {
            assessment.nodes = info.nodes;
        }
        if let Err(error) = check_pv(position, &info.pv) {
            let is_first = self.setup.faults.record(Offence::IllegalPv) == 1;
            let level = if is_first { log::Level::Warn } else { log::Level::Info };
            log::log!(level, "{} sent an illegal PV in {}: {error}", self.name, position.fen());
        }
    }

    /// Gives up on the process, whose state is now unknown.
    fn abandon(&mut self, error: EngineError, fault: Option<Offence>) -> PlayerError {
        self.process = None;
        if let Some(fault) = fault {
            self.setup.faults.record(fault);
        }
        blame(&self.name, error)
    }

    /// Blames the engine, unless the signal that cancels the game has hit it too.
    fn fail(&mut self, error: EngineError, cancel: &Cancel) -> PlayerError {
        let error = if cancel.is_cancelled() { EngineError::Cancelled } else { error };
        let fault = match error {
            EngineError::Start(_) | EngineError::Crashed(_) => Some(Offence::Crash),
            EngineError::Hung { .. } | EngineError::Deaf => Some(Offence::Hang),
            EngineError::Flooded(_) => Some(Offence::Flood),
            EngineError::IllegalMove(_) => Some(Offence::IllegalMove),
            EngineError::NoScore | EngineError::Unsupported(_) | EngineError::Cancelled => None,
        };
        self.abandon(error, fault)
    }
}

impl Player for UciPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn prepare(&mut self, game: &Game) -> Result<(), PlayerError> {
        let cancel = self.setup.cancel.clone();
        let has_played = self.process.is_some() && self.rules.is_some();
        match self.begin_game(game).map_err(|error| self.fail(error, &cancel)) {
            // What went wrong after the last game is no fault of this one.
            Err(reason @ PlayerError::Engine { .. }) if has_played => {
                log::warn!("between games, {reason}");
                self.prepare(game)
            }
            result => result,
        }
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        self.assessment = None;
        let is_late = || until_flag_fall(game).is_some_and(|time| time.is_zero());
        self.think(game, cancel).map(Action::Move).map_err(|error| match error {
            // The game records this as a loss on time.
            EngineError::Hung { .. } if is_late() => self.abandon(error, None),
            error => self.fail(error, cancel),
        })
    }

    fn assessment(&self) -> Option<Assessment> {
        self.assessment
    }

    fn finish(&mut self) {
        let cancel = self.setup.cancel.clone();
        let stopped = self.stop_pondering(&ready_deadline(&self.setup));
        if let Err(reason @ PlayerError::Engine { .. }) =
            stopped.map_err(|it| self.fail(it, &cancel))
        {
            log::warn!("after the game, {reason}");
        }
    }
}

/// Starts an engine with its own settings and whichever shared ones it offers, and returns those.
fn start_engine(
    command: &CommandLine,
    own: &[Setting],
    setup: &PlayerSetup,
) -> Result<(EngineProcess, Vec<Setting>), PlayerError> {
    let blame = |error| blame(&command.to_string(), error);
    let mut process = EngineProcess::start(command, &ready_deadline(setup)).map_err(blame)?;
    let (optional, needed) = own.split_at(if setup.skips_unknown_options { own.len() } else { 0 });
    let (mut settings, lacking): (Vec<_>, Vec<_>) = (setup.shared_settings(own).into_iter())
        .chain(optional.iter().cloned())
        .partition(|setting| process.option(&setting.name).is_some());
    for Setting { name, .. } in lacking.iter().filter(|it| it.value.as_deref() != Some("1")) {
        log::warn!("{command} has no option {name}, and keeps its own default");
    }
    let has_book =
        process.option("OwnBook").is_some_and(|it| it.kind == OptionKind::Check { default: true });
    if has_book && !setup.allows_books && !own.iter().any(|it| it.is_named("OwnBook")) {
        settings.push(Setting { name: "OwnBook".into(), value: Some("false".into()) });
    }
    settings.extend_from_slice(needed);
    apply(&mut process, &settings).map_err(blame)?;
    Ok((process, settings))
}

fn apply(process: &mut EngineProcess, settings: &[Setting]) -> Result<(), EngineError> {
    settings.iter().try_for_each(|it| process.set_option(&it.name, it.value.as_deref()))
}

fn ready_deadline(setup: &PlayerSetup) -> Deadline {
    Deadline::after(setup.timeout, &setup.cancel)
}

fn blame(engine: &str, error: EngineError) -> PlayerError {
    match error {
        EngineError::Cancelled => PlayerError::Cancelled,
        error => PlayerError::Engine { name: engine.into(), error },
    }
}

fn until_flag_fall(game: &Game) -> Option<Duration> {
    game.clock()?.until_flag_fall(game.side_to_move())
}

/// Few engines take a null move, so the history starts after the last one.
fn since_last_pass(game: &Game) -> Command {
    let skipped = game.moves().rposition(|mv| mv == Move::NULL).map_or(0, |index| index + 1);
    let mut start = Variant::for_other_engines(game.start());
    for mv in game.moves().take(skipped) {
        start.make(mv);
    }
    Command::position(&start, game.moves().skip(skipped))
}

fn go_command(position: &AnyPosition, limits: &Limits) -> Go {
    let name = |&mv| notation::coordinates(&Variant::for_other_engines(position), mv);
    let search_moves = limits.moves.iter().map(name).collect();
    Go { search_moves, ..limits.to_go() }
}

fn go_in_game(game: &Game, limits: &Limits) -> Go {
    let mut go = go_command(game.position(), limits);
    if let Some(clock) = game.clock().filter(|it| it.control_of(game.side_to_move()).is_some()) {
        // Many engines take zero for "no clock".
        go.time = Color::ALL.map(|side| Some(clock.remaining(side).max(Duration::from_millis(1))));
        let increment = |side| Some(clock.control_of(side)?.increment());
        go.increment = Color::ALL.map(|side| increment(side).filter(|time| !time.is_zero()));
        go.moves_to_go = clock.moves_to_go(game.side_to_move());
    } else if !limits.is_bounded() {
        go.movetime = Some(DEFAULT_MOVETIME);
    }
    go
}

fn legal_move(position: &AnyPosition, text: Option<String>) -> Result<Move, EngineError> {
    let text = text.ok_or_else(|| EngineError::IllegalMove("its bestmove names none".into()))?;
    notation::parse_coordinates(position, &text)
        .map_err(|error| EngineError::IllegalMove(error.to_string()))
}

pub(crate) fn check_pv(position: &AnyPosition, pv: &[String]) -> Result<(), MoveError> {
    let mut position = position.clone();
    for text in pv {
        position.make(notation::parse_coordinates(&position, text)?);
    }
    Ok(())
}
