//! The inputs for threats, forks and pins.

use super::numbering::{FORKS, Inputs, LOOSE, RETREATS, THREAT, X_RAY};
use super::side::{Side, count, has};
use crate::rules::board::{Bitboard, Kind, Square, attacks};

impl Side<'_> {
    #[inline(always)]
    pub(super) fn tactics(&self, enemy: &Self, inputs: &mut impl Inputs) {
        self.threats(enemy, inputs);
        self.retreats(enemy, inputs);
        self.forks(enemy, inputs);
        self.x_rays(enemy, inputs);
    }

    /// Each attacked enemy, by its cheapest attacker, its kind and how well it is defended. One
    /// more input counts the loose pawns and pieces, and says whether a pawn's push would attack a piece.
    #[inline(always)]
    fn threats(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let targets = enemy.own ^ Bitboard::of(enemy.king);
        let outnumbered = self.twice & !enemy.twice;
        for square in targets & self.once {
            let attackers = self.by_kind.iter().rfold(1, |bits, &set| bits << 1 | has(set, square));
            let victim = self.kind_on(square).index();
            let defence = has(enemy.once, square) + has(enemy.once & !outnumbered, square);
            self.set(inputs, THREAT, [attackers.trailing_zeros() as usize, victim, defence]);
        }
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

    /// Whether a knight can fork the king or the queen, a pawn can fork two pieces, a queen's check
    /// would attack a loose piece or a loose pawn, and a cheaper piece can safely attack the queen.
    #[inline(always)]
    fn forks(&self, enemy: &Self, inputs: &mut impl Inputs) {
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
    fn x_rays(&self, enemy: &Self, inputs: &mut impl Inputs) {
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
    fn kind_on(&self, occupied: Square) -> Kind {
        self.board.piece_at(occupied).map_or(Kind::PAWN, |piece| piece.kind())
    }
}
