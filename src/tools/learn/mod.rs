//! The learner: rounds of self-play, training and a test, with all of its state in one folder.

mod folder;
mod learner;
mod plan;
mod state;
mod training;

pub(crate) use learner::{Event, Learner, Settings, Stage};
pub(crate) use state::Round;
#[cfg(feature = "fuzzing")]
pub(crate) use state::State;
