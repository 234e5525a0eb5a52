//! The learner: rounds of self-play and training, with all of its state in one folder.

mod folder;
mod learner;
mod plan;
mod state;
mod training;

pub(crate) use folder::PLOT;
pub(crate) use learner::{Event, Learner, Settings, Stage, Start};
pub(crate) use state::Round;
#[cfg(feature = "fuzzing")]
pub(crate) use state::State;
