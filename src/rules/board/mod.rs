//! The vocabulary of the game: squares, sets of squares, pieces, moves and where pieces stand.

pub(crate) mod attacks;
mod bitboard;
mod chess_move;
pub(crate) mod lanes;
mod piece;
mod placement;
mod sliders;
mod squad;
mod square;
pub(crate) mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use chess_move::{Move, MoveKind};
pub use piece::{Color, Kind, Piece};
pub use placement::Board;
pub(crate) use squad::{Squad, attack_map};
pub use square::{ParseSquareError, Square};
