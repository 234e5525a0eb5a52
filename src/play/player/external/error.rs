//! How another engine can fail.

use std::time::Duration;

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
