//! Bulk counting: the moves of the last ply are counted, and neither listed nor made.

use fearless_simd::Simd;

use crate::rules::board::{Color, Move};
use crate::rules::chess::{BulkCounter, free_registers};
use crate::rules::position::{Record, Rules, Scope};

/// The number of replies to all of `moves`. Nearly all of a perft's time goes here.
#[inline(always)]
pub(super) fn count_replies<S: Simd>(
    simd: S,
    position: &mut impl Rules,
    us: Color,
    moves: &[Move],
) -> u64 {
    let mut counter = BulkCounter::new(simd);
    for &mv in moves {
        let undo = position.make_as(us, mv, Record::RulesOnly);
        free_registers();
        position.generate(!us, Scope::ALL, &mut counter);
        free_registers();
        position.unmake_as(us, mv, undo, Record::RulesOnly);
    }
    counter.total()
}
