//! The inputs for an attack on the enemy king.

use super::numbering::{Inputs, KING_ESCAPES, OTHER_CHECKS, SAFE_CHECKS};
use super::side::{Side, count};
use crate::rules::board::{Bitboard, Kind, attacks};

impl Side<'_> {
    #[inline(always)]
    pub(super) fn king_attack(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (ring, queen) = (attacks::king(enemy.king), count(self.pieces(Kind::QUEEN), 1));
        let (weak, escapes) = (ring & self.once & !enemy.twice, self.escapes(enemy));
        self.set(inputs, KING_ESCAPES, [queen, count(weak, 3), count(escapes, 3)]);

        let safe = !enemy.once | weak & self.twice;
        self.set(inputs, SAFE_CHECKS, [queen, self.checkers(enemy, safe)]);
        self.set(inputs, OTHER_CHECKS, [self.checkers(enemy, !safe)]);
    }

    /// A bit for each kind, from knight to queen, that could check on one of these squares.
    #[inline(always)]
    fn checkers(&self, enemy: &Self, squares: Bitboard) -> usize {
        let (king, [bishop, rook]) = (enemy.king, enemy.king_view);
        let bit = |checks: Bitboard, kind: usize| {
            count(checks & self.by_kind[kind + 1] & squares & !self.own, 1) << kind
        };
        bit(attacks::knight(king), 0) | bit(bishop, 1) | bit(rook, 2) | bit(bishop | rook, 3)
    }
}
