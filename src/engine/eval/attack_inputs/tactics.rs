//! The inputs for threats, forks, pins and an attack on the king.

use super::numbering::{FORKS, Inputs, KING_ESCAPES, OTHER_CHECKS, SAFE_CHECKS, THREAT, X_RAY};
use super::side::{Side, count, has};
use crate::rules::board::{Bitboard, Kind, attacks};

impl Side<'_> {
    /// Each attacked enemy, by its cheapest attacker, its kind and how well it is defended.
    #[inline(always)]
    pub(super) fn threats(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let outnumbered = self.twice & !enemy.twice;
        for square in (enemy.own ^ Bitboard::of(enemy.king)) & self.once {
            let attackers = self.by_kind.iter().rfold(1, |bits, &set| bits << 1 | has(set, square));
            let victim = self.kind_on(square).index();
            let defence = has(enemy.once, square) + has(enemy.once & !outnumbered, square);
            self.set(inputs, THREAT, [attackers.trailing_zeros() as usize, victim, defence]);
        }
    }

    /// Whether a knight can fork the king or the queen, a pawn can fork two pieces, a queen's check
    /// would attack a loose piece or a loose pawn, and a cheaper piece can safely attack the queen.
    #[inline(always)]
    pub(super) fn forks(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (board, occupied) = (self.board, self.board.occupied());
        let (loose, pieces) = (enemy.own & !enemy.once, enemy.own ^ enemy.pawns);
        let safe = !self.own & !enemy.by_kind[0];
        let (mut jumps, mut harassing) = (attacks::knight(enemy.king), Bitboard::EMPTY);
        if let Some(queen) = enemy.pieces(Kind::QUEEN).first() {
            let slides = attacks::bishop(queen, occupied) & self.by_kind[2]
                | attacks::rook(queen, occupied) & self.by_kind[3];
            harassing = attacks::knight(queen) & self.by_kind[1] | slides & self.twice;
            jumps |= attacks::knight(queen);
        }
        let mut by_knight = false;
        for to in jumps & self.by_kind[1] & safe & (!enemy.once | self.twice) {
            let targets = loose & board.of_kind(Kind::BISHOP) | board.straight_sliders();
            by_knight |=
                (attacks::knight(to) & (targets & pieces | Bitboard::of(enemy.king))).several();
        }
        let by_pawn = self.pawn_pushes(enemy).forward(self.color) & pieces.east() & pieces.west();
        let mut by_queen = Bitboard::EMPTY;
        for to in self.queen_checks(enemy) {
            by_queen |= attacks::queen(to, occupied) & loose & !Bitboard::of(enemy.king);
        }
        let facts = [
            usize::from(by_knight),
            count(by_pawn, 1),
            count(by_queen & pieces & !board.of_kind(Kind::QUEEN), 1),
            count(by_queen & enemy.pawns, 1),
            count(harassing & safe & !enemy.twice, 1),
        ];
        self.set(inputs, FORKS, facts);
    }

    /// Each pin or discovered attack on the enemy king or a queen: by the slider, the owner and kind of
    /// the piece between, whether the king is behind it, and whether it is attacked twice.
    #[inline(always)]
    pub(super) fn x_rays(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let board = self.board;
        for target in enemy.pieces(Kind::QUEEN) | Bitboard::of(enemy.king) {
            let in_line = attacks::rook_rays(target) & board.straight_sliders()
                | attacks::bishop_rays(target) & board.diagonal_sliders();
            for slider in in_line & self.own {
                let between = attacks::between(target, slider) & board.occupied();
                if between.count() == 1 {
                    let facts = [
                        self.kind_on(slider).index() - Kind::BISHOP.index(),
                        count(between & self.own, 1),
                        self.kind_on(between.lowest()).index(),
                        usize::from(target == enemy.king),
                        count(between & self.twice, 1),
                    ];
                    self.set(inputs, X_RAY, facts);
                }
            }
        }
    }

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
