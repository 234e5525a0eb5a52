//! `tabiya report`: what a player keeps getting wrong.

mod command;
mod page;
mod tables;

pub(super) use command::{Args, run};
