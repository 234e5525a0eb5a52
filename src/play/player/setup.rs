//! What a command tells the players that it builds.

use std::path::PathBuf;
use std::time::Duration;

use super::faults::Faults;
use crate::engine::search::Limits;
use crate::support::cancel::Cancel;

/// The settings that come from a command's flags. A player's own options outrank them.
#[derive(Clone, Debug)]
pub(crate) struct PlayerSetup {
    /// For each move, besides the game's clock.
    pub limits: Limits,
    /// For the random player.
    #[cfg(feature = "cli")]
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
            #[cfg(feature = "cli")]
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
}
