//! The inputs for pawn structure and passed pawns.

use super::numbering::{BISHOPS, Inputs, PASSER_KINGS, PASSER_PATH, PASSER_SUPPORT, STRUCTURE};
use super::side::{Side, beside, count, has};
use crate::rules::board::{Bitboard, Kind, Square, attacks};

impl Side<'_> {
    /// The isolated, doubled and connected pawns.
    #[inline(always)]
    pub(super) fn pawn_structure(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (isolated, doubled) = (self.files & !beside(self.files), self.pawns & self.front_span);
        let facts = [count(isolated, 3), count(doubled, 1), count(self.connected_pawns(), 5)];
        self.set(inputs, STRUCTURE, facts);

        self.bishops(enemy, inputs);
        for pawn in self.pawns & !(enemy.front_span | beside(enemy.front_span)) {
            self.passer_path(pawn, enemy, inputs);
            self.passer_support(pawn, enemy, inputs);
        }
    }

    #[inline(always)]
    fn connected_pawns(&self) -> Bitboard {
        self.pawns & (self.by_kind[0] | beside(self.pawns))
    }

    /// The colours of the bishops, with the pawns in the way of a single one.
    #[inline(always)]
    fn bishops(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let colours = |side: &Self| {
            let all_if_any = |squares: Bitboard| {
                if (side.pieces(Kind::BISHOP) & squares).any() { squares } else { Bitboard::EMPTY }
            };
            all_if_any(Bitboard::DARK) | all_if_any(!Bitboard::DARK)
        };
        let (ours, theirs) = (colours(self), colours(enemy));
        let is_single = ours.count() == 32;
        let case = ours.count() as usize / 32 * 2 + usize::from(is_single && theirs == !ours)
            - usize::from(is_single && theirs == ours);
        self.set(inputs, BISHOPS, [case, count(self.pawns & ours, 5)]);
    }

    /// By its rank, who holds the way ahead, and how far each king is from that.
    #[inline(always)]
    fn passer_path(&self, pawn: Square, enemy: &Self, inputs: &mut impl Inputs) {
        let rank = usize::from(pawn.relative_to(self.color).rank());
        let stop = pawn.step(self.color.forward());
        let step = has(!self.board.occupied(), stop)
            * (1 + has(self.once | !enemy.once, stop) + has(!enemy.once, stop));
        let way = self.front_span & Bitboard::file(pawn.file());
        self.set(inputs, PASSER_PATH, [rank, step, count(way & (enemy.own | enemy.once), 1)]);
        for (side, king) in [self.king, enemy.king].into_iter().enumerate() {
            self.set(inputs, PASSER_KINGS, [side, rank, king.distance(stop) as usize]);
        }
    }

    /// By its rank, whose rook or queen is behind it, the rule of the square, the pieces that could
    /// stop it, and whether it is connected and defended.
    #[inline(always)]
    fn passer_support(&self, pawn: Square, enemy: &Self, inputs: &mut impl Inputs) {
        let rank = usize::from(pawn.relative_to(self.color).rank());
        let behind = attacks::rook(pawn, self.board.occupied())
            & Bitboard::file(pawn.file())
            & !self.front_span
            & self.board.straight_sliders();
        let promotion = Square::at(pawn.file(), self.color.choose(7, 0));
        let moves = 7 - rank + usize::from(!self.is_to_move);
        let facts = [
            rank.clamp(2, 6) - 2,
            count(behind, 1) + count(behind & self.own, 1),
            usize::from(enemy.king.distance(promotion) as usize > moves),
            count(enemy.own ^ enemy.pawns, 4) - 1,
            has(self.connected_pawns(), pawn),
            has(self.once, pawn),
        ];
        self.set(inputs, PASSER_SUPPORT, facts);
    }
}
