//! Correction history: how far searches have differed from the static evaluation, in positions that
//! share a feature. The evaluation tends to repeat its errors, so they can be taken off in advance.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::history::{HISTORY_LIMIT, with_bonus};
use super::parameters::*;
use crate::rules::board::{Bitboard, Color, Kind};
use crate::rules::position::Position;
use crate::support::cpu;

const TABLES: usize = 6;
const SLOTS: usize = 1 << 14;

/// A position's slot in each table.
#[derive(Clone, Copy, Default)]
pub(super) struct CorrectionSlots([u16; TABLES]);

impl CorrectionSlots {
    /// `earlier` has the keys of one and two plies ago. The difference from them names the last moves.
    #[inline(always)]
    pub fn of(position: &impl Position, earlier: [u64; 2]) -> Self {
        let (board, white) = (position.board(), position.board().of_color(Color::White));
        let (pawns, queens) = (board.of_kind(Kind::PAWN), board.of_kind(Kind::QUEEN));
        let rooks = board.of_kind(Kind::ROOK);
        // With the occupancy, these sets tell the kinds apart.
        let (first, second) =
            (board.of_kind(Kind::KNIGHT) | rooks, board.of_kind(Kind::BISHOP) | rooks);
        let pieces_of = |side: Bitboard| {
            hash(side & !pawns, side & queens) ^ hash(side & first, side & second).rotate_left(7)
        };
        let majors = rooks | queens | board.of_kind(Kind::KING);
        let slot = |key: u64| key as u16 & !1 | position.side_to_move().index() as u16;
        Self([
            slot(hash(pawns & white, pawns & !white)),
            slot(pieces_of(white)),
            slot(pieces_of(!white)),
            slot(hash(majors, majors & white) ^ hash(rooks, queens).rotate_left(7)),
            slot(position.key() ^ earlier[0]),
            slot(position.key() ^ earlier[1]),
        ])
    }

    /// A small hash of the pawns alone.
    #[inline(always)]
    pub fn pawns(self) -> u8 {
        (self.0[0] >> 1) as u8
    }
}

/// A folded multiplication, which costs less than keeping further Zobrist keys up to date.
#[inline(always)]
fn hash(one: Bitboard, other: Bitboard) -> u64 {
    let product =
        u128::from(one.0 ^ 0x9e37_79b9_7f4a_7c15) * u128::from(other.0 ^ 0xbf58_476d_1ce4_e5b9);
    let folded = (product >> 64) as u64 ^ product as u64;
    folded ^ folded >> 32
}

/// All threads share it. A race loses one update, which does no harm.
pub(super) struct CorrectionHistory(Box<[AtomicI16; TABLES * SLOTS]>);

impl CorrectionHistory {
    pub fn new() -> Self {
        let entries: Box<[_]> = (0..TABLES * SLOTS).map(|_| AtomicI16::new(0)).collect();
        Self(entries.try_into().expect("the length is the array's"))
    }

    pub fn clear(&mut self) {
        self.0.fill_with(AtomicI16::default);
    }

    #[inline(always)]
    fn entry(&self, slots: CorrectionSlots, table: usize) -> &AtomicI16 {
        &self.0[table * SLOTS + usize::from(slots.0[table]) % SLOTS]
    }

    #[inline(always)]
    pub fn prefetch(&self, slots: CorrectionSlots) {
        for table in 0..TABLES {
            cpu::prefetch(self.entry(slots, table));
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, slots: CorrectionSlots) -> i32 {
        let weights: [i32; TABLES] =
            [correction_pawn_weight(), 16, 16, 16, 16, correction_follow_up_weight()];
        let mut sum = 0;
        for (table, weight) in weights.into_iter().enumerate() {
            sum += weight * i32::from(self.entry(slots, table).load(Relaxed));
        }
        sum / (16 * correction_divisor())
    }

    /// Notes that a search came out above the corrected evaluation, or below it if negative.
    #[inline(always)]
    pub fn update(&self, slots: CorrectionSlots, weighted_error: i32) {
        let bonus =
            (correction_rate() * weighted_error / 16).clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4);
        for table in 0..TABLES {
            let entry = self.entry(slots, table);
            entry.store(with_bonus(entry.load(Relaxed), bonus), Relaxed);
        }
    }
}
