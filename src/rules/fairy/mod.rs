//! Chess with other pieces and other rules, both composed from parts.
//!
//! A [`Movement`] says how a piece moves. A [`Blueprint`] gives it a letter and a place on the
//! board, and says how the game is won. [`Army::new`] checks the whole, and
//! a [`Fairy`] is a position played by those rules.
//!
//! ```
//! use tabiya::fairy::{Army, Blueprint, Movement};
//! use tabiya::{Game, Variant};
//!
//! // It leaps as a camel, or steps one square straight when it captures.
//! let lancer = Movement::leap(1, 3).or(Movement::leap(1, 0).capture_only());
//! let blueprint = Blueprint::chess("lancers")
//!     .piece('l', lancer)?
//!     .promotions("qrl")?
//!     .start_fen("rlbqkblr/pppppppp/8/8/8/8/PPPPPPPP/RLBQKBLR w KQkq - 0 1");
//! let mut game = Game::from_position(Variant::from(Army::new(blueprint)?).start());
//! game.play("b1c4")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod army;
mod betza;
mod blueprint;
mod checks;
mod definition;
mod ending;
mod error;
mod fen;
mod generate;
mod horde_material;
mod leg;
mod material;
mod movement;
mod parts;
mod pattern;
mod piece_type;
mod piece_values;
mod position;
mod routes;
mod rule_set;
mod see;
mod state;
mod tables;

pub use army::Army;
pub use betza::BetzaError;
pub use blueprint::Blueprint;
pub use error::ArmyError;
pub use movement::{MoveRule, Movement};
pub(crate) use piece_type::{PieceType, Role};
pub(crate) use piece_values::Tapered;
pub use position::Fairy;
pub(crate) use routes::GoalRoute;
pub(crate) use state::blast;
pub(crate) use tables::Tables;

pub use crate::rules::position::GameValue;
