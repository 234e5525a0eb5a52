//! `tabiya analyse`.

mod analyst;
mod command;
mod games;
mod judgement;
mod plot;
mod position;
mod problem;
mod suite;

pub(super) use command::{Args, run};
