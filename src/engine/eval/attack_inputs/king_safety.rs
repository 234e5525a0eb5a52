//! The inputs for an attack on the enemy king.

use super::numbering::{
    Inputs, KING_ESCAPES, KING_RING, MATING, OTHER_CHECKS, SAFE_CHECKS, SHELTER,
};
use super::side::{Side, count};
use crate::rules::board::{Bitboard, Kind, attacks};

impl Side<'_> {
    #[inline(always)]
    pub(super) fn king_attack(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (ring, queen) = (attacks::king(enemy.king), count(self.pieces(Kind::QUEEN), 1));
        let (weak, escapes) = (ring & self.once & !enemy.twice, ring & !self.once & !enemy.own);
        self.set(inputs, KING_RING, [queen, count(ring & self.once, 8)]);
        self.set(inputs, KING_ESCAPES, [queen, count(weak, 3), count(escapes, 3)]);

        let safe = !enemy.once | weak & self.twice;
        self.set(inputs, SAFE_CHECKS, [queen, self.checkers(enemy, safe)]);
        self.set(inputs, OTHER_CHECKS, [self.checkers(enemy, !safe)]);

        self.shelter(enemy, inputs);
        self.mating_patterns(enemy, escapes, inputs);
    }

    /// A bit for each kind, from knight to queen, that could check on one of these squares.
    #[inline(always)]
    fn checkers(&self, enemy: &Self, squares: Bitboard) -> usize {
        let (king, occupied) = (enemy.king, self.board.occupied());
        let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let bit = |checks: Bitboard, kind: usize| {
            count(checks & self.by_kind[kind + 1] & squares & !self.own, 1) << kind
        };
        bit(attacks::knight(king), 0) | bit(bishop, 1) | bit(rook, 2) | bit(bishop | rook, 3)
    }

    /// The files around the king that each side has no pawn on, and the pawns in front of it.
    #[inline(always)]
    fn shelter(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let ring = attacks::king(enemy.king);
        let files = Bitboard(7 << enemy.king.file().clamp(1, 6) >> 1);
        let shield = (ring | ring.forward(enemy.color)) & enemy.pawns;
        let open = |side: &Self| count(files & !side.files, 3);
        self.set(inputs, SHELTER, [open(self), open(enemy), count(shield, 3)]);
    }

    /// Whether a supported queen can check next to the king, and a major piece along its rank; the
    /// escapes from that rank; the queen's safe checks; and each side's hold on the squares around.
    #[inline(always)]
    fn mating_patterns(&self, enemy: &Self, escapes: Bitboard, inputs: &mut impl Inputs) {
        let (ring, rank) = (attacks::king(enemy.king), Bitboard::rank(enemy.king.rank()));
        let supported = self.twice & !enemy.twice & !self.own;
        let along_rank = attacks::rook(enemy.king, self.board.occupied())
            & rank
            & (self.by_kind[3] | self.by_kind[4]);
        let facts = [
            count(ring & self.by_kind[4] & supported, 1),
            count(along_rank & (supported | !enemy.once & !self.own), 1),
            count(escapes & !rank, 2),
            count(self.queen_checks(enemy), 2),
            count(ring & self.twice, 2),
            count(ring & enemy.twice, 5) / 2,
        ];
        self.set(inputs, MATING, facts);
    }
}
