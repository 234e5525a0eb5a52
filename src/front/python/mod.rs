//! The Python module `tabiya._native`. It converts and calls, under python-chess's names where the
//! idea is the same. `assets/python` has the package around it, and its types.

mod arguments;
mod board;
mod engine;
mod errors;
mod game;
mod interrupt;
mod limit;
mod module;
mod moves;
mod outcome;
mod piece;
mod reader;
mod review;
mod score;
mod svg;
mod variants;
