//! What the search has learned of moves and of its own evaluation. It lasts the whole game.

use bytemuck::{Pod, Zeroable};

use crate::rules::board::{Board, Color, Kind, Move, Piece, Square};
use crate::support::cpu;

/// Pieces that the tables tell apart. A variant's further ones share a row, which does no harm.
const PIECES: usize = 12;
const CORRECTIONS: usize = 1 << 13;

/// A running score that stays within its limit: the nearer it is, the less a bonus adds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Counter(i16);

impl Counter {
    const LIMIT: i32 = 16_384;

    #[inline(always)]
    pub fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-Self::LIMIT, Self::LIMIT);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival(u16);

impl Arrival {
    const COUNT: usize = PIECES * 64;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        // The last two rows are the kings', one for each colour.
        let row = piece.index().min(PIECES - 2 + piece.color().index());
        Self((row * 64 + to.index()) as u16)
    }

    #[inline(always)]
    pub fn of(board: &Board, mv: Move) -> Self {
        Self::new(board.mover(mv.from()), mv.to())
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves one, two and four plies back. Where there is none, the default stands in: a white
/// pawn never arrives on a1.
pub(super) type Recent = [Arrival; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    /// Quiet moves, by side and both squares.
    butterfly: [[Counter; 64 * 64]; 2],
    /// Quiet moves, as the sequel to an earlier move.
    continuation: [[Counter; Arrival::COUNT]; Arrival::COUNT],
    /// Captures and promotions, by victim.
    noisy: [[Counter; 8]; Arrival::COUNT],
    /// How far searches have differed from the evaluation, by the hash of the pawns, of White's
    /// pieces and of Black's, and by side to move.
    correction: [[[Counter; 2]; CORRECTIONS]; 3],
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, board: &Board, us: Color, mv: Move, recent: Recent) -> i32 {
        let arrival = Arrival::of(board, mv).index();
        let sequel = |back: usize| self.continuation[recent[back].index()][arrival].get();
        self.butterfly[us.index()][both_squares(mv)].get() + sequel(0) + sequel(1) + sequel(2) / 2
    }

    #[inline(always)]
    pub fn reward_quiet(
        &mut self,
        us: Color,
        mv: Move,
        arrival: Arrival,
        recent: Recent,
        bonus: i32,
    ) {
        self.butterfly[us.index()][both_squares(mv)].add(bonus);
        for earlier in recent {
            self.continuation[earlier.index()][arrival.index()].add(bonus);
        }
    }

    #[inline(always)]
    pub fn noisy(&self, board: &Board, mv: Move) -> i32 {
        self.noisy[Arrival::of(board, mv).index()][victim(board, mv)].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, board: &Board, mv: Move, bonus: i32) {
        self.noisy[Arrival::of(board, mv).index()][victim(board, mv)].add(bonus);
    }

    /// What to add to the evaluation of this board.
    #[inline(always)]
    pub fn correction(&self, board: &Board, us: Color) -> i32 {
        let [pawns, white, black] = structures(board);
        let entry = |table: usize, slot: usize| self.correction[table][slot][us.index()].get();
        (entry(0, pawns) + entry(1, white) + entry(2, black)) / 160
    }

    #[inline(always)]
    pub fn prefetch_correction(&self, board: &Board) {
        for (table, slot) in self.correction.iter().zip(structures(board)) {
            cpu::prefetch(&table[slot]);
        }
    }

    /// Notes that a search came out above the corrected evaluation, or below it if negative.
    #[inline(always)]
    pub fn correct(&mut self, board: &Board, us: Color, weighted_error: i32) {
        for (table, slot) in self.correction.iter_mut().zip(structures(board)) {
            table[slot][us.index()]
                .add((2 * weighted_error).clamp(-Counter::LIMIT / 4, Counter::LIMIT / 4));
        }
    }
}

#[inline(always)]
fn both_squares(mv: Move) -> usize {
    usize::from(mv.bits()) % (64 * 64)
}

#[inline(always)]
fn victim(board: &Board, mv: Move) -> usize {
    board.victim(mv).unwrap_or(Kind::KING).index() % 8
}

#[inline(always)]
fn structures(board: &Board) -> [usize; 3] {
    let (pawns, white) = (board.of_kind(Kind::PAWN), board.of_color(Color::White));
    let slot = |bits: u64| {
        (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CORRECTIONS.ilog2())) as usize
    };
    [
        slot(pawns.0.wrapping_add((pawns & white).0.wrapping_mul(0x9e37_79b9))),
        slot((white & !pawns).0),
        slot((board.of_color(Color::Black) & !pawns).0),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_saturates_and_never_wraps() {
        for bonus in [1700, -1700, i32::MAX, i32::MIN] {
            let mut counter = Counter(0);
            (0..1000).for_each(|_| counter.add(bonus));
            assert!((16_000..=Counter::LIMIT).contains(&(counter.get() * bonus.signum())));
        }
    }
}
