//! Why an engine could not be tested.

use crate::play::player::PlayerError;
use crate::rules::perft::PerftError;

/// Why there is no verdict on an engine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiagnoseError {
    /// It could not be started, or gave no answer that makes sense, for this reason.
    #[error("{0}")]
    Engine(String),
    /// Our own count could not be made.
    #[error(transparent)]
    Perft(#[from] PerftError),
    /// The work was asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl From<PlayerError> for DiagnoseError {
    fn from(error: PlayerError) -> Self {
        match error {
            PlayerError::Cancelled => Self::Cancelled,
            error => Self::Engine(error.to_string()),
        }
    }
}
