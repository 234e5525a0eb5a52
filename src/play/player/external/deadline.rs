//! How long to wait for an engine.

use std::time::{Duration, Instant};

use super::error::EngineError;
use crate::support::cancel::Cancel;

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
