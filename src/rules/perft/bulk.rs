//! Bulk counting: the moves of the last ply are counted, and neither listed nor made.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::rules::board::{
    Bitboard, Board, Color, Move, PieceSet, Square, attack_map, kogge_stone,
};
use crate::rules::position::{Record, Rules, Scope, Sink};

/// The number of replies to all of `moves`. Nearly all of a perft's time goes here.
#[inline(always)]
pub(super) fn count_replies<S: Simd>(
    simd: S,
    position: &mut impl Rules,
    us: Color,
    moves: &[Move],
) -> u64 {
    let mut counter = BulkCounter { simd, moves: 0, moves_by_lane: u64x8::splat(simd, 0) };
    for &mv in moves {
        let undo = position.make_as(us, mv, Record::RulesOnly);
        free_registers();
        position.generate(!us, Scope::ALL, &mut counter);
        free_registers();
        position.unmake_as(us, mv, undo, Record::RulesOnly);
    }
    counter.moves + counter.moves_by_lane.reduce_sum()
}

/// Emits no instruction, but makes the compiler read the board afresh. Left alone, it saves copies
/// of the bitboards on the stack, which is slower than reading them where they are.
#[inline(always)]
fn free_registers() {
    compiler_fence(Ordering::SeqCst);
}

struct BulkCounter<S: Simd> {
    simd: S,
    moves: u64,
    /// More moves. Adding up the lanes is slow, so it is left to the end.
    moves_by_lane: u64x8<S>,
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
    fn attack_map(&self, board: &Board, side: Color) -> Bitboard {
        if kogge_stone::is_fast(self.simd) {
            kogge_stone::attack_map(self.simd, board, side)
        } else {
            attack_map(board, side)
        }
    }
}
