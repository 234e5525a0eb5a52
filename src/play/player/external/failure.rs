//! How another engine can fail, and how long to wait for it.

use std::time::{Duration, Instant};

use crate::support::cancel::Cancel;

/// Why an engine gave no answer. The message reads on from the engine's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// Its program could not be run.
    #[error("cannot be started: {0}")]
    Start(String),
    /// It ended, as described.
    #[error("crashed ({0})")]
    Crashed(String),
    /// It did not answer in time.
    #[error("sent no {awaited} within {:.3} s", allowed.as_secs_f64())]
    Hung {
        /// The reply that did not come.
        awaited: &'static str,
        /// How long it had.
        allowed: Duration,
    },
    /// It no longer takes commands.
    #[error("stopped reading its input")]
    Deaf,
    /// It sent far more than any engine needs to.
    #[error("flooded its output with {0}")]
    Flooded(&'static str),
    /// Its `bestmove` cannot be played.
    #[error("played an illegal move: {0}")]
    IllegalMove(String),
    /// It gave a move in analysis, but no score.
    #[error("gave no score")]
    NoScore,
    /// It lacks an option or a variant.
    #[error("{0}")]
    Unsupported(String),
    /// The wait for it was broken off.
    #[error("was cancelled")]
    Cancelled,
}

/// How often a wait looks whether it is cancelled.
pub(in crate::play::player) const CANCEL_POLL: Duration = Duration::from_millis(50);

/// A wait that ends after a time, or when it is cancelled.
#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    since: Instant,
    allowed: Duration,
    cancel: Cancel,
}

impl Deadline {
    /// A wait that begins now. With `Duration::MAX`, only `cancel` ends it.
    pub fn after(allowed: Duration, cancel: &Cancel) -> Self {
        Self { since: Instant::now(), allowed, cancel: cancel.clone() }
    }

    /// How long to sleep before asking again, unless the wait for `awaited` is over.
    pub(super) fn next_wait(&self, awaited: &'static str) -> Result<Duration, EngineError> {
        if self.cancel.is_cancelled() {
            return Err(EngineError::Cancelled);
        }
        let left = self.allowed.checked_sub(self.since.elapsed());
        let left = left.ok_or(EngineError::Hung { awaited, allowed: self.allowed })?;
        Ok(left.min(CANCEL_POLL))
    }
}
