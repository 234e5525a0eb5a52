//! The `minimax` player of the command line.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::engine::{Client, Engine};
use super::options;
use crate::formats::report::Report;
use crate::play::player::engine::CANCEL_POLL;
use crate::play::player::ponder::{expected_game, is_ponder_hit};
use crate::play::player::setup::{PlayerSetup, Setting};
use crate::play::player::traits::{Action, Assessment, Offer, Player, PlayerError};
use crate::rules::game::Game;
use crate::support::cancel::Cancel;
use crate::support::crew::STACK_BYTES;

/// The engine with its own settings and the command's.
pub(in crate::play::player) fn configure(
    own: &[Setting],
    setup: &PlayerSetup,
) -> Result<Engine, PlayerError> {
    let refuse = |reason| PlayerError::Failed(format!("minimax: {reason}"));
    let mut engine = Engine::new(setup.limits.clone(), Arc::new(Logger));
    // Now, memory that cannot be had is a refusal and not a failure in mid-game.
    engine.searcher().set_threads(1).map_err(|error| refuse(error.to_string()))?;
    for Setting { name, value } in setup.shared_settings(own).iter().chain(own) {
        if options::is_offered(&engine, name) {
            options::set(&mut engine, name, value.as_deref()).map_err(refuse)?;
        } else {
            return Err(refuse(options::unknown(&engine, name)));
        }
    }
    // Here `UCI_Elo` needs no `UCI_LimitStrength`, and the later of it and `Skill Level` holds.
    if !own.iter().any(|it| it.is_named("UCI_LimitStrength")) {
        let last = own.iter().rfind(|it| it.is_named("UCI_Elo") || it.is_named("Skill Level"));
        engine.limit_strength = last.is_some_and(|it| it.is_named("UCI_Elo"));
    }
    engine.ready_to_search();
    Ok(engine)
}

/// Stands in for a UCI client.
struct Logger;

impl Client for Logger {
    fn inform(&self, message: &str) {
        let level = if message.starts_with("found") { log::Level::Info } else { log::Level::Warn };
        log::log!(level, "minimax: {message}");
    }

    fn log_to(&self, _: &str) -> io::Result<()> {
        self.inform("there is no UCI traffic to log inside this process");
        Ok(())
    }
}

/// A configured engine that plays from its book and ponders, if its options say so.
pub(in crate::play::player) struct BuiltInPlayer {
    /// Locked by the pondering thread, while there is one.
    engine: Arc<Mutex<Engine>>,
    pondering: Option<Pondering>,
    assessment: Option<Assessment>,
}

impl BuiltInPlayer {
    pub fn new(engine: Engine) -> Self {
        Self { engine: Arc::new(Mutex::new(engine)), pondering: None, assessment: None }
    }

    /// The engine, once any pondering has stopped.
    fn engine(&mut self) -> MutexGuard<'_, Engine> {
        self.pondering = None;
        lock(&self.engine)
    }
}

impl Player for BuiltInPlayer {
    fn name(&self) -> String {
        "Tabiya".into()
    }

    fn prepare(&mut self, game: &Game) -> Result<(), PlayerError> {
        self.assessment = None;
        self.engine().player.prepare(game)
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        let hit = self.pondering.take().filter(|it| is_ponder_hit(&it.expected, game));
        let pondered = hit.and_then(|pondering| pondering.conclude(cancel));
        let mut engine = lock(&self.engine);
        let report = pondered.unwrap_or_else(|| engine.think(game, cancel, None));
        let action = engine.player.decide(&report, cancel)?;
        self.assessment = engine.player.assessment();
        if let (true, &[best, reply, ..]) = (engine.ponder, &report.line[..]) {
            let expected = expected_game(game, best, reply);
            self.pondering = expected.and_then(|game| Pondering::start(&self.engine, game));
        }
        Ok(action)
    }

    fn accepts(&mut self, game: &Game, offer: Offer) -> bool {
        self.engine().player.accepts(game, offer)
    }

    fn assessment(&self) -> Option<Assessment> {
        self.assessment
    }

    fn finish(&mut self) {
        self.pondering = None;
    }
}

/// A search on the opponent's time. Dropping it stops the search.
struct Pondering {
    expected: Game,
    stop: Cancel,
    ponder_hit: Cancel,
    report: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
}

impl Pondering {
    fn start(engine: &Arc<Mutex<Engine>>, expected: Game) -> Option<Self> {
        let (stop, ponder_hit, (sender, report)) = (Cancel::new(), Cancel::new(), mpsc::channel());
        let (engine, game) = (Arc::clone(engine), expected.clone());
        let signals = (stop.clone(), ponder_hit.clone());
        let search = move || {
            let _ = sender.send(lock(&engine).think(&game, &signals.0, Some(&signals.1)));
        };
        let thread = Some(thread::Builder::new().stack_size(STACK_BYTES).spawn(search).ok()?);
        Some(Self { expected, stop, ponder_hit, report, thread })
    }

    /// Lets the search go on as an ordinary one, and waits for its end.
    fn conclude(self, cancel: &Cancel) -> Option<Report> {
        self.ponder_hit.cancel();
        loop {
            match self.report.recv_timeout(CANCEL_POLL) {
                Err(RecvTimeoutError::Timeout) if !cancel.is_cancelled() => {}
                report => return report.ok(),
            }
        }
    }
}

impl Drop for Pondering {
    fn drop(&mut self) {
        self.stop.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().unwrap_or_else(PoisonError::into_inner)
}
