//! Variants: their pieces, their rules and their files.

mod common;
mod files;
mod lichess;
mod parts;
mod pieces;
mod search;
