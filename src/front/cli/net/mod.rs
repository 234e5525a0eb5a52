//! `tabiya net`: making the evaluation network.

mod command;
mod generate;
mod import;
mod plot;
mod teacher;
mod train;

pub(super) use command::{Command, run};
