//! `tabiya net`: making the evaluation network.

mod command;
mod generate;
mod import;
mod learn;
mod plot;
mod teacher;
mod train;

pub(super) use command::{Command, run};
#[cfg(feature = "fuzzing")]
pub(crate) use plot::progress_svg;
