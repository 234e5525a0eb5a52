//! Where pieces can go in the long run: the paths that define passed and isolated pawns for any
//! pawn, and the routes to a goal.

use super::pattern::Pattern;
use super::piece_values::closure;
use crate::rules::board::{Bitboard, Kind, Square};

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

/// No evaluation tells longer ways apart.
const LONGEST: usize = 8;

pub(crate) struct GoalRoute {
    pub kind: Kind,
    /// For each number of moves, the squares that are that far from the goal on an empty board.
    pub rings: [Bitboard; LONGEST],
}

impl GoalRoute {
    pub(super) fn new(kind: Kind, moves: &Pattern, goal: Bitboard) -> Self {
        let (mut rings, mut seen) = ([goal; LONGEST], goal);
        for distance in 1..LONGEST {
            let leads_in = |&from: &_| (moves.range(from) & rings[distance - 1]).any();
            let ring = (!seen).into_iter().filter(leads_in).collect();
            rings[distance] = ring;
            seen |= ring;
        }
        Self { kind, rings }
    }
}
