//! Where pawns can go in the long run, which defines passed and isolated pawns for any pawn.

use super::pattern::Pattern;
use super::piece_values::closure;
use crate::rules::board::{Bitboard, Square};

/// What matters to a pawn of one side on one square, if no pawn captures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PawnPath {
    /// The squares that it can move to, sooner or later.
    pub ahead: Bitboard,
    /// Where an enemy pawn can block or attack it, sooner or later.
    pub stoppers: Bitboard,
    /// Where a friendly pawn can defend it, sooner or later.
    pub helpers: Bitboard,
}

/// The squares that a pawn will stand on, and those that it will attack from there.
type Future = (Bitboard, Bitboard);

/// The paths from each square, given each side's patterns for moves and for captures.
pub(super) fn pawn_paths(own: [&Pattern; 2], enemy: [&Pattern; 2]) -> [PawnPath; 64] {
    let (own, enemy) = (futures(own), futures(enemy));
    std::array::from_fn(|index| {
        let (here, walk) = (Bitboard::of(Square::from_index(index as u8)), own[index].0);
        let meeting = |futures: &[Future; 64], part: fn(Future) -> Bitboard| -> Bitboard {
            let meets = |square: &Square| (part(futures[square.index()]) & walk).any();
            (!here).into_iter().filter(meets).collect()
        };
        PawnPath {
            ahead: walk & !here,
            stoppers: meeting(&enemy, |(walk, attacks)| walk | attacks),
            helpers: meeting(&own, |(_, attacks)| attacks),
        }
    })
}

fn futures([moves, captures]: [&Pattern; 2]) -> [Future; 64] {
    std::array::from_fn(|index| {
        let walk = closure(Bitboard::of(Square::from_index(index as u8)), |from| moves.range(from));
        (walk, walk.into_iter().fold(Bitboard::EMPTY, |all, from| all | captures.range(from)))
    })
}
