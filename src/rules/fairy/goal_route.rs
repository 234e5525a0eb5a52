//! How far a piece has to go to its goal.

use super::pattern::Pattern;
use crate::rules::board::{Bitboard, Kind};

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
