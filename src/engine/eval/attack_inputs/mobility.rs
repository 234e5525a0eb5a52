//! What each piece attacks, and its input for mobility.

use super::numbering::{Inputs, MOBILITY};
use super::side::{Side, beside, count, has};
use crate::rules::board::{Bitboard, Kind, attacks};

impl Side<'_> {
    /// Adds the pieces' attacks. A minor piece is well placed where no enemy pawn can ever attack
    /// it, and a major one on a file with no pawn of its own.
    #[inline(always)]
    pub(super) fn mobility(&mut self, enemy: &Self, inputs: &mut impl Inputs) {
        let outposts = !beside(enemy.front_span) & !self.own_half();
        let open_files = !Bitboard(self.files.0.wrapping_mul(Bitboard::file(0).0));
        self.add(Kind::KNIGHT, outposts, enemy, inputs);
        self.add(Kind::BISHOP, outposts, enemy, inputs);
        self.add(Kind::ROOK, open_files, enemy, inputs);
        self.add(Kind::QUEEN, open_files, enemy, inputs);
    }

    /// Each piece of a kind, by its moves to squares that no enemy pawn guards, its attacks next to
    /// the enemy king, and whether it is well placed.
    #[inline(always)]
    fn add(&mut self, kind: Kind, good: Bitboard, enemy: &Self, inputs: &mut impl Inputs) {
        let (area, ring) = (!self.own & !enemy.by_kind[0], attacks::king(enemy.king));
        for from in self.pieces(kind) {
            let attacked = attacks::of_kind(kind, self.color, from, self.board.occupied());
            self.twice |= self.once & attacked;
            self.once |= attacked;
            self.by_kind[kind.index()] |= attacked;
            let moves = ((attacked & area).count() as usize >> u8::from(kind == Kind::QUEEN)) % 16;
            let facts = [kind.index() - 1, moves, count(attacked & ring, 2), has(good, from)];
            self.set(inputs, MOBILITY, facts);
        }
    }
}
