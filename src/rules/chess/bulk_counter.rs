//! Counts moves without listing them.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::rules::board::{Bitboard, Board, Color, Kind, Move, PieceSet, Square, kogge_stone};
use crate::rules::position::Sink;

/// Emits no instruction, but makes the compiler read the board afresh. Left alone, it saves copies
/// of the bitboards on the stack, which is slower than reading them where they are.
#[inline(always)]
pub(crate) fn free_registers() {
    compiler_fence(Ordering::SeqCst);
}

pub(crate) struct BulkCounter<S: Simd> {
    simd: S,
    moves: u64,
    /// More moves. Adding up the lanes is slow, so it is left to the end.
    moves_by_lane: u64x8<S>,
}

impl<S: Simd> BulkCounter<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { simd, moves: 0, moves_by_lane: u64x8::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn total(&self) -> u64 {
        self.moves + self.moves_by_lane.reduce_sum()
    }
}

impl<S: Simd> Sink for BulkCounter<S> {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.moves += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.moves += u64::from(targets.count());
    }

    #[inline(always)]
    fn pieces(&mut self, pieces: PieceSet, targets: Bitboard) {
        free_registers();
        if kogge_stone::is_fast(self.simd) {
            self.moves_by_lane += kogge_stone::count_moves(self.simd, pieces, targets);
        } else {
            pieces.for_each(
                #[inline(always)]
                |from, attacked| self.piece(from, attacked & targets),
            );
        }
    }

    #[inline(always)]
    fn pawns(&mut self, _: i8, targets: Bitboard) {
        self.moves += u64::from(targets.count());
    }

    #[inline(always)]
    fn promotions(&mut self, _: i8, targets: Bitboard) {
        self.moves += 4 * u64::from(targets.count());
    }

    #[inline(always)]
    fn drops(&mut self, _: Kind, targets: Bitboard) {
        self.moves += u64::from(targets.count());
    }

    #[inline(always)]
    fn attack_map(&self, board: &Board, side: Color) -> Bitboard {
        kogge_stone::fastest_attack_map(self.simd, board, side)
    }
}
