//! The vocabulary of the game: squares, sets of squares, pieces, moves and where pieces stand.

pub mod attacks;
mod bitboard;
mod chess_move;
pub(crate) mod kogge_stone;
mod piece;
mod piece_set;
mod placement;
mod square;
pub(crate) mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use chess_move::{Move, MoveKind};
pub use piece::{Color, Kind, Piece};
pub(crate) use piece_set::{PieceSet, attack_map};
pub use placement::Board;
pub use square::{ParseSquareError, Square};
