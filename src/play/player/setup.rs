//! What a command tells the players that it builds.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use log::Level;

use super::faults::Faults;
use super::traits::PlayerError;
use crate::engine::Searcher;
use crate::engine::options::{self, Client};
use crate::engine::search::Limits;
use crate::support::cancel::Cancel;

/// The settings that come from a command's flags. A player's own options outrank them.
#[derive(Clone, Debug)]
pub(crate) struct PlayerSetup {
    /// For each move, besides the game's clock.
    pub limits: Limits,
    /// For the random player.
    pub seed: u64,
    /// In megabytes.
    pub hash: Option<usize>,
    pub threads: Option<usize>,
    /// Whether to think on the opponent's time.
    pub ponder: bool,
    /// Whether another engine that has a book of its own may use it unasked.
    pub allows_books: bool,
    /// Whether an option that another engine lacks is only worth a warning.
    pub skips_unknown_options: bool,
    pub variant_file: Option<PathBuf>,
    /// How long another engine may take to get ready, or over a move that no clock limits.
    pub timeout: Duration,
    /// How long that move may take instead.
    pub untimed_move: Option<Duration>,
    /// Ends the wait for another engine to get ready.
    pub cancel: Cancel,
    /// Where another engine's faults are counted.
    pub faults: Faults,
}

impl Default for PlayerSetup {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            seed: 0,
            hash: None,
            threads: None,
            ponder: false,
            allows_books: true,
            skips_unknown_options: false,
            variant_file: None,
            timeout: Duration::from_secs(60),
            untimed_move: None,
            cancel: Cancel::new(),
            faults: Faults::default(),
        }
    }
}

/// An option and its value. A button has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub name: String,
    pub value: Option<String>,
}

impl Setting {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl PlayerSetup {
    /// `Threads`, `Hash` and `Ponder`, unless `own` has them. Threads come first, since engines use them to
    /// clear the transposition table.
    pub(super) fn shared_settings(&self, own: &[Setting]) -> Vec<Setting> {
        let text = |number: Option<usize>| number.map(|number| number.to_string());
        let ponder = self.ponder.then(|| "true".into());
        [("Threads", text(self.threads)), ("Hash", text(self.hash)), ("Ponder", ponder)]
            .into_iter()
            .filter(|(name, value)| value.is_some() && !own.iter().any(|it| it.is_named(name)))
            .map(|(name, value)| Setting { name: name.into(), value })
            .collect()
    }

    /// This engine, with a player's own settings and the command's.
    pub(super) fn searcher(&self, own: &[Setting]) -> Result<Searcher, PlayerError> {
        let refuse = |reason| PlayerError::Setting(format!("minimax: {reason}"));
        let mut engine = Searcher::new();
        // Now, memory that cannot be had is a refusal and not a failure in mid-game.
        engine.set_threads(1).map_err(|error| refuse(error.to_string()))?;
        for Setting { name, value } in self.shared_settings(own).iter().chain(own) {
            if !options::is_offered(&engine, name) {
                return Err(refuse(options::unknown(&engine, name)));
            }
            options::set(&mut engine, &mut Logger, name, value.as_deref()).map_err(refuse)?;
        }
        // Here `UCI_Elo` needs no `UCI_LimitStrength`, and the later of it and `Skill Level` holds.
        if !own.iter().any(|it| it.is_named("UCI_LimitStrength")) {
            let last = own.iter().rfind(|it| it.is_named("UCI_Elo") || it.is_named("Skill Level"));
            engine.settings.limit_strength = last.is_some_and(|it| it.is_named("UCI_Elo"));
        }
        Ok(engine)
    }
}

/// Stands in for a UCI client.
struct Logger;

impl Client for Logger {
    fn inform(&mut self, level: Level, message: &str) {
        log::log!(level, "minimax: {message}");
    }

    fn log_to(&mut self, _: &str) -> io::Result<()> {
        self.inform(Level::Warn, "there is no UCI traffic to log inside this process");
        Ok(())
    }
}
