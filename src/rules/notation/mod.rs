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
mod drops;
mod illegal;
mod lookup;
mod san;
mod san_reader;
mod spelling;

#[cfg(feature = "python")]
pub(crate) use coordinates::Coordinates;
pub(crate) use coordinates::why_move_is_illegal;
pub use coordinates::{coordinates, parse_coordinates};
pub use illegal::{MoveError, why_illegal};

pub(crate) use san::move_number;
#[cfg(feature = "cli")]
pub(crate) use san::numbered_line;
pub use san::san;
pub use san_reader::parse_san;
pub(crate) use spelling::is_spelled_like_a_move;
