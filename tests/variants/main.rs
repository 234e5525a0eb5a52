//! Variants: their pieces, their rules and their files.

mod common;
mod files;
mod flag_fall;
mod lichess;
mod parts;
mod pieces;
mod search;
