//! `tabiya play`.

mod board;
mod command;
mod keyboard;
mod options;
mod panels;
mod saves;
mod screen;
mod table;

pub(super) use command::run;
pub(super) use options::Args;
