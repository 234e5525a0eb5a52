//! How far a long run has come, on standard error.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use crate::front::cli::terminal::{self, complain};
use crate::play::arena::Scoresheet;

/// Off a terminal, the least time between two lines of progress.
const INTERVAL: Duration = Duration::from_secs(10);

/// A bar on a terminal, and elsewhere a line now and then.
pub(in crate::front::cli) struct Progress {
    bar: ProgressBar,
    total: u64,
    last_line: Instant,
}

impl Progress {
    pub fn new(done: u64, total: u64) -> Self {
        let bar =
            terminal::progress_bar(total).with_position(done).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self { bar, total, last_line: Instant::now() }
    }

    /// Tells of a game that was lost by a fault.
    pub fn note_forfeit(&self, sheet: &Scoresheet, names: &[String]) {
        if sheet.is_forfeited() {
            let [white, black] = sheet.players.map(|player| &names[player]);
            let line = format!("game {}, {white} - {black}: {}", sheet.index + 1, sheet.outcome);
            self.bar.suspend(|| complain(line));
        }
    }

    /// Counts one more step. `state` is asked for only if it will be shown.
    pub fn advance(&mut self, state: impl FnOnce() -> String) {
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(state());
        } else if self.last_line.elapsed() >= INTERVAL {
            complain(format_args!("{}/{}  {}", self.bar.position(), self.total, state()));
            self.last_line = Instant::now();
        }
    }
}
