//! One thread's walk through the tree, by make and unmake.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cache::PerftCache;
use crate::rules::board::{Color, Move};
use crate::rules::chess::{BulkCounter, free_registers};
use crate::rules::position::{Record, Rules, Scope};

/// A subtree of fewer plies is over too soon to be worth cancelling.
const POLL_DEPTH: u32 = 3;

pub(super) struct Counter<'a> {
    cache: Option<&'a PerftCache>,
    cancelled: &'a dyn Fn() -> bool,
    /// The move lists of the current line, end to end.
    moves: Vec<Move>,
}

impl<'a> Counter<'a> {
    pub fn new(cache: Option<&'a PerftCache>, cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { cache, cancelled, moves: Vec::new() }
    }

    /// The number of leaves `depth` plies down, or `None` once cancelled.
    ///
    /// No sum can overflow: each term fits 64 bits, and adding 2^64 terms would take centuries.
    #[simd]
    pub fn count<S: Simd>(
        &mut self,
        simd: S,
        position: &mut impl Rules,
        depth: u32,
    ) -> Option<u128> {
        if depth == 0 {
            return Some(1);
        }
        if depth >= POLL_DEPTH && (self.cancelled)() {
            return None;
        }
        let Some(cache) = self.cache else { return self.expand(simd, position, depth) };
        let slot = cache.slot(position, depth);
        slot.get().or_else(|| self.expand(simd, position, depth).inspect(|&count| slot.set(count)))
    }

    #[simd]
    fn expand<S: Simd>(&mut self, simd: S, position: &mut impl Rules, depth: u32) -> Option<u128> {
        let (us, first) = (position.side_to_move(), self.moves.len());
        position.generate(us, Scope::ALL, &mut |mv| self.moves.push(mv));
        let moves = &self.moves[first..];
        let total = match (depth, us) {
            (1, _) => moves.len() as u128,
            // A constant side gives each colour its own copy of the hot loop.
            (2, Color::White) => count_replies(simd, position, Color::White, moves).into(),
            (2, Color::Black) => count_replies(simd, position, Color::Black, moves).into(),
            _ => {
                if let Some(cache) = self.cache {
                    prefetch_children(cache, position, moves, depth - 1);
                }
                let mut total = 0;
                for index in first..self.moves.len() {
                    let mv = self.moves[index];
                    let undo = position.make_as(us, mv, Record::All);
                    total += self.count(simd, position, depth - 1)?;
                    position.unmake_as(us, mv, undo, Record::All);
                }
                total
            }
        };
        self.moves.truncate(first);
        Some(total)
    }
}

/// A probe that waits for memory takes half as long as the count that it may save. Asked for
/// together, the children's slots arrive together.
#[inline(always)]
fn prefetch_children(cache: &PerftCache, position: &mut impl Rules, moves: &[Move], depth: u32) {
    for &mv in moves {
        let undo = position.make(mv);
        cache.slot(position, depth).prefetch();
        position.unmake(mv, undo);
    }
}

/// The number of replies to all of `moves`. Nearly all of a perft's time goes here.
#[inline(always)]
fn count_replies<S: Simd>(simd: S, position: &mut impl Rules, us: Color, moves: &[Move]) -> u64 {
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
