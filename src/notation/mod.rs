//! Moves as text: coordinates (`e2e4`) and standard algebraic notation (`Nf3`).
//!
//! ```
//! use tabiya::{Chess, notation};
//!
//! let position = Chess::default();
//! let mv = notation::parse_coordinates(&position, "g1f3")?;
//! assert_eq!(notation::san(&position, mv), "Nf3");
//! assert_eq!(notation::parse_san(&position, "Nf3"), Ok(mv));
//! assert_eq!(notation::coordinates(&position, mv), "g1f3");
//! # Ok::<(), notation::MoveError>(())
//! ```

mod coordinates;
mod error;
mod illegal;
mod lookup;
mod san;

pub use coordinates::{coordinates, parse_coordinates};
pub use error::MoveError;
pub use illegal::why_illegal;
pub(crate) use lookup::landing_square;
pub use san::{parse_san, san};
