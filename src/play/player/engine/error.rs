//! How another engine can fail.

use std::time::Duration;

/// Why an engine gave no answer. The message reads on from the engine's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum EngineError {
    #[error("cannot be started: {0}")]
    Start(String),
    #[error("crashed ({0})")]
    Crashed(String),
    #[error("sent no {awaited} within {:.3} s", allowed.as_secs_f64())]
    Hung { awaited: &'static str, allowed: Duration },
    #[error("stopped reading its input")]
    Deaf,
    #[error("flooded its output with {0}")]
    Flooded(&'static str),
    #[error("played an illegal move: {0}")]
    IllegalMove(String),
    /// It lacks an option or a variant.
    #[error("{0}")]
    Unsupported(String),
    #[error("was cancelled")]
    Cancelled,
}
