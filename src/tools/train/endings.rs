//! Random sparse positions. Fast games seldom reach a level ending, and so teach least about those.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::rules::board::{Board, Color, Kind, Square};
use crate::rules::chess::Chess;

/// In about the proportions in which they reach an ending.
const PIECES: [Kind; 6] =
    [Kind::ROOK, Kind::ROOK, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT, Kind::QUEEN];

/// Each side has up to three pawns and two pieces. It is `None` if they fall into an illegal position.
pub(super) fn random_ending(rng: &mut impl RngExt) -> Option<Chess> {
    let mut board = Board::EMPTY;
    for color in Color::ALL {
        let (pawns, pieces) = (rng.random_range(0..=3), rng.random_range(0..=2));
        let mut kinds = vec![Kind::PAWN; pawns];
        kinds.extend(PIECES.sample(rng, pieces));
        for kind in kinds.into_iter().chain([Kind::KING]) {
            let square = Square::from_index(rng.random_range(if kind == Kind::PAWN {
                8..56
            } else {
                0..64
            }));
            board.piece_at(square).is_none().then(|| board.put(square, kind.of(color)))?;
        }
    }
    Chess::default().with_board(board).ok()
}
