//! The vocabulary of the game: squares, sets of squares, pieces, moves and where pieces stand.

pub(crate) mod attacks;
mod bitboard;
mod chess_move;
mod magics;
mod piece;
mod placement;
mod square;
pub(crate) mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use chess_move::{Move, MoveKind};
pub use piece::{Color, Kind, Piece};
pub use placement::Board;
pub use square::{ParseSquareError, Square};
