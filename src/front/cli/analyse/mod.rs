//! `tabiya analyse`.

mod command;
mod games;
mod plot;
mod position;
mod suite;

pub(super) use command::{Args, run};
