//! Tabiya is a UCI chess engine and a chess library.
//!
//! [`Game`] checks moves and knows when a game is over. Under it, a [`Position`] generates, makes
//! and unmakes moves. A [`Player`] chooses them, and [`play_game`] runs any two players.
//!
//! ```
//! use tabiya::{Game, Status};
//!
//! let mut game = Game::new();
//! for mv in "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7".split(' ') {
//!     game.play(mv)?;
//! }
//! assert_eq!(game.status(), Status::Checkmate);
//! println!("{game}");
//! # Ok::<(), tabiya::PlayError>(())
//! ```

// Some helpers serve only the commands.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

// One layer to a paragraph. A module imports only from those above it.
mod cpu;
mod memory;
mod text;

mod board;

mod position;

mod chess;
pub mod fairy;
mod variant;

mod book;
mod eval;
pub mod notation;
pub mod perft;
mod tablebase;

mod search;

mod game;
pub mod pgn;
mod protocol;

mod player;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "serve")]
mod serve;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod uci;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;

pub use board::{
    Bitboard, Board, Color, Kind, Move, MoveKind, ParseSquareError, Piece, Square, Squares,
};
pub use chess::Chess;
pub use eval::NetworkError;
pub use fairy::Fairy;
pub use game::{
    Clock, Ending, Game, GameEvent, Observer, Outcome, ParseTimeControlError, PlayError, Status,
    TimeControl,
};
pub use memory::ResourceError;
pub use player::{
    Action, Assessment, MinimaxPlayer, Offer, Player, PlayerError, RandomPlayer, Turn, UciPlayer,
    play_game,
};
pub use position::{FenError, Position, Undo};
pub use search::{Cancel, Limits, Report, Score, Searcher, Strength};
pub use variant::{AnyPosition, LoadError, NameTaken, Refusal, UnknownVariant, Variant, Variants};
