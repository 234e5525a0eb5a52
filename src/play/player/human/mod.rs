//! A person at a keyboard.

mod player;
mod request;

pub(crate) use player::{Desk, HumanPlayer};
