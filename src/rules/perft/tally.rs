//! Counts moves without listing them.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::rules::board::{Bitboard, Board, Color, Move, Squad, Square, attack_map, lanes};
use crate::rules::position::{Record, Rules, Scope, Sink};

/// The number of replies to all of `moves`. Nearly all of a perft's time goes here.
#[inline(always)]
pub(super) fn count_replies<S: Simd>(
    simd: S,
    position: &mut impl Rules,
    us: Color,
    moves: &[Move],
) -> u64 {
    let mut tally = Tally { simd, moves: 0, moves_by_lane: u64x8::splat(simd, 0) };
    for &mv in moves {
        let undo = position.make_as(us, mv, Record::RulesOnly);
        free_registers();
        position.generate(!us, Scope::ALL, &mut tally);
        free_registers();
        position.unmake_as(us, mv, undo, Record::RulesOnly);
    }
    tally.moves + tally.moves_by_lane.reduce_sum()
}

/// Emits no instruction, but makes the compiler read the board afresh. Left alone, it saves copies
/// of the bitboards on the stack, which is slower than reading them where they are.
#[inline(always)]
fn free_registers() {
    compiler_fence(Ordering::SeqCst);
}

struct Tally<S: Simd> {
    simd: S,
    moves: u64,
    /// More moves. Adding up the lanes is slow, so it is left to the end.
    moves_by_lane: u64x8<S>,
}

impl<S: Simd> Sink for Tally<S> {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.moves += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.moves += u64::from(targets.count());
    }

    #[inline(always)]
    fn squad(&mut self, squad: Squad, targets: Bitboard) {
        free_registers();
        if lanes::are_fast(self.simd) {
            self.moves_by_lane += lanes::count_moves(self.simd, squad, targets);
        } else {
            squad.for_each(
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
        if lanes::are_fast(self.simd) {
            lanes::attack_map(self.simd, board, side)
        } else {
            attack_map(board, side)
        }
    }
}
