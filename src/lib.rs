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
//!
//! # Features and licence
//!
//! With `default-features = false` it is the rules, the formats and the engine, under MIT or
//! Apache-2.0. **The default features link GPL-3.0 code,** through `syzygy`.
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `syzygy` | yes | Tablebases. It links two GPL-3.0 crates, so a program with it is under GPL-3.0 |
//! | `cli` | yes | The `tabiya` program |
//! | `serve` | yes | `tabiya serve` |
//! | `python` | no | The Python module, for maturin to build |
//! | `tune` | no | The search constants as UCI options |

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/pgn.md")]
#[doc = include_str!("../docs/variants.md")]
struct Manual;

// The layers, lowest first. Each imports only from those before it.
mod support;

mod rules;

mod formats;

mod engine;

mod play;

mod tools;

mod front;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use front::cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use front::fuzzing;

pub use engine::Searcher;
pub use engine::eval::NetworkError;
pub use engine::search::{Limits, Report, Strength, TimeLeft};
pub use engine::tablebase::{TablebaseError, Wdl};
pub use formats::score::Score;
pub use formats::{epd, pgn, polyglot};
pub use front::uci::run_uci;
pub use play::player::{
    Action, Assessment, EngineError, MinimaxPlayer, Offer, Player, PlayerError, RandomPlayer,
    RemotePlayer, Turn, UciPlayer, play_game,
};
pub use rules::board::{
    Bitboard, Board, Color, Kind, Move, MoveKind, ParseSquareError, Piece, Square, Squares, attacks,
};
pub use rules::chess::{Chess, MoveList, Moves};
pub use rules::fairy::Fairy;
pub use rules::game::{
    Clock, Ending, Game, GameEvent, Observer, Outcome, ParseTimeControlError, PlayError, Status,
    TimeControl,
};
pub use rules::position::{FenError, Pocket, Position, Undo};
pub use rules::variant::{
    AnyPosition, LoadError, NameTaken, Refusal, UnknownVariant, Variant, Variants,
};
pub use rules::{fairy, notation, perft};
pub use support::cancel::Cancel;
pub use support::memory::ResourceError;
pub use support::text::{Encoding, EncodingError, UnknownEncoding};
pub use tools::diagnose;
pub use tools::review;
