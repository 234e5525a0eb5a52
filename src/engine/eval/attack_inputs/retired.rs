//! The inputs that cost more time than they earn. Only networks of format version 3 have them.

use super::numbering::{Inputs, KING_RING, LOOSE, MATING, RETREATS, SHELTER, SPACE};
use super::side::{Side, count, has};
use crate::rules::board::{Bitboard, Kind, attacks};

impl Side<'_> {
    #[inline(always)]
    pub(super) fn retired_inputs(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (ring, queen) = (attacks::king(enemy.king), count(self.pieces(Kind::QUEEN), 1));
        self.set(inputs, KING_RING, [queen, count(ring & self.once, 8)]);
        let controlled = (self.once & !enemy.once | self.twice & !enemy.twice) & !enemy.by_kind[0];
        self.set(inputs, SPACE, [count(controlled & enemy.own_half(), 15)]);
        self.loose(enemy, inputs);
        self.retreats(enemy, inputs);
        self.shelter(enemy, inputs);
        self.mating_patterns(enemy, inputs);
    }

    /// The loose pawns and pieces, and whether a pawn's push would attack a piece.
    #[inline(always)]
    fn loose(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let targets = enemy.own ^ Bitboard::of(enemy.king);
        let (loose, pieces) = (targets & !enemy.once & !self.once, targets ^ enemy.pawns);
        let kicked = attacks::pawns(self.color, self.pawn_pushes(enemy)) & pieces;
        let facts = [count(loose & enemy.pawns, 3), count(loose & pieces, 2), count(kicked, 1)];
        self.set(inputs, LOOSE, facts);
    }

    /// Each enemy piece that could be won, by its safe moves, whether something cheaper attacks it,
    /// and whether it could take something undefended.
    #[inline(always)]
    fn retreats(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let [pawns, knights, bishops, rooks, _] = self.by_kind;
        let minors = pawns | knights | bishops;
        let cheaper = [pawns, pawns, minors, minors | rooks];
        let by_cheaper = pawns
            | minors & self.board.straight_sliders()
            | rooks & self.board.of_kind(Kind::QUEEN);
        let pieces = enemy.own ^ enemy.pawns ^ Bitboard::of(enemy.king);
        for square in pieces & (by_cheaper | self.once & !enemy.once) {
            let kind = self.kind_on(square);
            let moves = attacks::of_kind(kind, enemy.color, square, self.board.occupied());
            let index = (kind.index() - 1) % cheaper.len();
            let safe = moves & !enemy.own & !cheaper[index] & (!self.once | enemy.twice);
            let captures = moves & self.own & !self.once;
            let facts = [index, count(safe, 3), has(by_cheaper, square), count(captures, 1)];
            self.set(inputs, RETREATS, facts);
        }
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
    fn mating_patterns(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (ring, rank) = (attacks::king(enemy.king), Bitboard::rank(enemy.king.rank()));
        let supported = self.twice & !enemy.twice & !self.own;
        let along_rank = enemy.king_view[1] & rank & (self.by_kind[3] | self.by_kind[4]);
        let facts = [
            count(ring & self.by_kind[4] & supported, 1),
            count(along_rank & (supported | !enemy.once & !self.own), 1),
            count(self.escapes(enemy) & !rank, 2),
            count(self.queen_checks(enemy), 2),
            count(ring & self.twice, 2),
            count(ring & enemy.twice, 5) / 2,
        ];
        self.set(inputs, MATING, facts);
    }
}
