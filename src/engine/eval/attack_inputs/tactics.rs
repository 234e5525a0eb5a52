//! The inputs for threats, forks and pins.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::numbering::{FORKS, Inputs, PER_SIDE, THREAT, X_RAY};
use super::side::{Side, count, has};
use crate::rules::board::{Bitboard, Kind, attacks};

/// Each attacked piece of either side, by its cheapest attacker, its kind and how well it is
/// defended. All but its kind is worked out for the 64 squares at once.
#[inline(always)]
pub(super) fn threats<S: Simd>(simd: S, [ours, theirs]: &[Side; 2], inputs: &mut impl Inputs) {
    let on_victims = |by_us: Bitboard, by_them: Bitboard| by_us & theirs.own | by_them & ours.own;
    let (mut offsets, mut so_far) = (u8x64::splat(simd, 0), Bitboard::EMPTY);
    for kind in 0..5 {
        so_far |= on_victims(ours.by_kind[kind], theirs.by_kind[kind]);
        offsets = add_where(offsets, !so_far, THREAT.stride(0));
    }
    let defended = on_victims(theirs.once, ours.once);
    let outnumbered = on_victims(ours.twice & !theirs.twice, theirs.twice & !ours.twice);
    let offsets = add_where(add_where(offsets, defended, 1), defended & !outnumbered, 1).to_array();
    for square in on_victims(ours.once, theirs.once) & !ours.board.of_kind(Kind::KING) {
        let of_victim = THREAT.input([0, ours.kind_on(square).index(), 0]);
        inputs.set(
            PER_SIDE * has(ours.own, square) + of_victim + usize::from(offsets[square.index()]),
        );
    }
}

#[inline(always)]
fn add_where<S: Simd>(bytes: u8x64<S>, squares: Bitboard, amount: usize) -> u8x64<S> {
    mask8x64::from_bitmask(bytes.simd, squares.0).select(bytes + amount as u8, bytes)
}

impl Side<'_> {
    /// Whether a knight can fork the king or the queen, a pawn can fork two pieces, a queen's check
    /// would attack a loose piece or a loose pawn, and a cheaper piece can safely attack the queen.
    #[inline(always)]
    pub(super) fn forks(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (board, occupied) = (self.board, self.board.occupied());
        let (loose, pieces) = (enemy.own & !enemy.once, enemy.own ^ enemy.pawns);
        let safe = !self.own & !enemy.by_kind[0];
        let (mut jumps, mut harassing) = (attacks::knight(enemy.king), Bitboard::EMPTY);
        if let Some(queen) = enemy.pieces(Kind::QUEEN).first() {
            let slides =
                enemy.queen_view[0] & self.by_kind[2] | enemy.queen_view[1] & self.by_kind[3];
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
}
