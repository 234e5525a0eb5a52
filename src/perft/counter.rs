//! One thread's walk through the tree, by make and unmake.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::table::Table;
use crate::board::{Bitboard, Color, Move, Square};
use crate::position::{Record, Rules, Scope, Sink};

/// A subtree of fewer plies is over too soon to be worth cancelling.
const POLL_DEPTH: u32 = 3;

pub(super) struct Counter<'a> {
    table: Option<&'a Table>,
    cancelled: &'a dyn Fn() -> bool,
    /// The move lists of the current line, end to end.
    moves: Vec<Move>,
}

impl<'a> Counter<'a> {
    pub fn new(table: Option<&'a Table>, cancelled: &'a dyn Fn() -> bool) -> Self {
        Self { table, cancelled, moves: Vec::new() }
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
        if depth >= POLL_DEPTH && (self.cancelled)() {
            return None;
        }
        let slot = self.table.filter(|_| depth >= 2).map(|table| table.slot(position, depth));
        if let Some(known) = slot.as_ref().and_then(|slot| slot.get()) {
            return Some(known);
        }
        let (us, first) = (position.side_to_move(), self.moves.len());
        if depth == 0 {
            return Some(1);
        }
        position.generate(us, Scope::ALL, &mut |mv| self.moves.push(mv));
        let total = match (depth, us) {
            (1, _) => (self.moves.len() - first) as u128,
            (2, Color::White) => replies(position, Color::White, &self.moves[first..]).into(),
            (2, Color::Black) => replies(position, Color::Black, &self.moves[first..]).into(),
            _ => {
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
        if let Some(slot) = slot {
            slot.set(total);
        }
        Some(total)
    }
}

/// The number of replies to all of `moves`. Nearly all the time goes here.
#[inline(always)]
fn replies(position: &mut impl Rules, us: Color, moves: &[Move]) -> u64 {
    let mut tally = Tally(0);
    for &mv in moves {
        let undo = position.make_as(us, mv, Record::RulesOnly);
        position.generate(!us, Scope::ALL, &mut tally);
        position.unmake_as(us, mv, undo, Record::RulesOnly);
    }
    tally.0
}

/// Counts moves without listing them.
struct Tally(u64);

impl Sink for Tally {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += u64::from(targets.count());
    }

    #[inline(always)]
    fn pawns(&mut self, _: i8, targets: Bitboard) {
        self.0 += u64::from(targets.count());
    }

    #[inline(always)]
    fn promotions(&mut self, _: i8, targets: Bitboard) {
        self.0 += 4 * u64::from(targets.count());
    }
}
