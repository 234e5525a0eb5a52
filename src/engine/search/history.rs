//! The history heuristics: how often each move has caused a cutoff. They last the whole game.

use bytemuck::{Pod, Zeroable};

use crate::rules::board::{Bitboard, Board, Color, Kind, Move};
use crate::rules::position::Rules;

/// Pieces that the tables tell apart. A variant's further ones share a row, which does no harm.
const PIECES: usize = 12;
pub(super) const PAWN_SLOTS: usize = 256;
/// No entry of a history grows beyond this.
pub(super) const HISTORY_LIMIT: i32 = 16_384;

/// History gravity: the nearer an entry is to its limit, the less a bonus adds.
#[inline(always)]
pub(super) fn with_bonus(entry: i16, bonus: i32) -> i16 {
    let (entry, bonus) = (i32::from(entry), bonus.clamp(-HISTORY_LIMIT, HISTORY_LIMIT));
    (entry + bonus - entry * bonus.abs() / HISTORY_LIMIT) as i16
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy, Default)]
pub(super) struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = PIECES * 64;
    /// Stands for a null move, or none: a white pawn never moves to a1.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn of(position: &impl Rules, mv: Move) -> Self {
        let piece = position.moved_piece(mv);
        // The last two rows are the kings', one for each colour.
        let row = piece.index().min(PIECES - 2 + piece.color().index());
        Self((row * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0).min(Self::COUNT - 1)
    }
}

/// What a position's quiet moves are looked up by.
#[derive(Clone, Copy, Default)]
pub(super) struct QuietContext {
    pub black_to_move: bool,
    /// The squares that the opponent attacks.
    pub attacked: Bitboard,
    /// The moves one, two and four plies back.
    pub earlier: [PieceTo; 3],
    /// A hash of the pawns.
    pub pawns: u8,
}

impl QuietContext {
    #[inline(always)]
    pub fn new(us: Color, attacked: Bitboard, earlier: [PieceTo; 3], pawns: u8) -> Self {
        Self { black_to_move: us == Color::Black, attacked, earlier, pawns }
    }

    #[inline(always)]
    fn butterfly_index(&self, mv: Move) -> usize {
        let (from, to) = (mv.from(), mv.to());
        let leaves = usize::from(self.attacked.contains(from));
        let enters = usize::from(self.attacked.contains(to));
        let side = usize::from(self.black_to_move);
        (((side * 64 + from.index()) * 64 + to.index()) * 2 + leaves) * 2 + enters
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    /// Quiet moves, by side, both squares, and whether each square is attacked.
    pub butterfly: [i16; 2 * 64 * 64 * 4],
    /// Quiet moves, by an earlier move.
    pub continuation: [[i16; PieceTo::COUNT]; PieceTo::COUNT],
    /// Quiet moves, by pawn structure.
    pub pawn: [[i16; PieceTo::COUNT]; PAWN_SLOTS],
    /// Captures and promotions, by victim.
    pub capture: [[i16; 8]; PieceTo::COUNT],
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, context: &QuietContext, mv: Move, piece_to: PieceTo) -> i32 {
        let after = |back: usize| {
            i32::from(self.continuation[context.earlier[back].index()][piece_to.index()])
        };
        i32::from(self.butterfly[context.butterfly_index(mv)]) + after(0) + after(1) + after(2) / 2
    }

    /// Pawn history says too little of any one move to prune by, and serves only for ordering.
    #[inline(always)]
    pub fn by_pawns(&self, context: &QuietContext, piece_to: PieceTo) -> i32 {
        i32::from(self.pawn[usize::from(context.pawns)][piece_to.index()])
    }

    #[inline(always)]
    pub fn capture(&self, position: &impl Rules, mv: Move) -> i32 {
        i32::from(self.capture[PieceTo::of(position, mv).index()][victim(position.board(), mv)])
    }

    #[inline(always)]
    pub fn update_quiet(
        &mut self,
        context: &QuietContext,
        mv: Move,
        piece_to: PieceTo,
        bonus: i32,
    ) {
        self.update_butterfly(context, mv, bonus);
        self.update_continuation(context, piece_to, bonus);
        add(&mut self.pawn[usize::from(context.pawns)][piece_to.index()], bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, context: &QuietContext, mv: Move, bonus: i32) {
        add(&mut self.butterfly[context.butterfly_index(mv)], bonus);
    }

    #[inline(always)]
    pub fn update_continuation(&mut self, context: &QuietContext, piece_to: PieceTo, bonus: i32) {
        for earlier in context.earlier {
            add(&mut self.continuation[earlier.index()][piece_to.index()], bonus);
        }
    }

    #[inline(always)]
    pub fn update_capture(&mut self, position: &impl Rules, mv: Move, bonus: i32) {
        add(
            &mut self.capture[PieceTo::of(position, mv).index()][victim(position.board(), mv)],
            bonus,
        );
    }
}

#[inline(always)]
fn add(entry: &mut i16, bonus: i32) {
    *entry = with_bonus(*entry, bonus);
}

#[inline(always)]
fn victim(board: &Board, mv: Move) -> usize {
    board.victim(mv).unwrap_or(Kind::KING).index() % 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_saturates_and_never_wraps() {
        for bonus in [1700, -1700, i32::MAX, i32::MIN] {
            let entry = (0..1000).fold(0, |entry, _| with_bonus(entry, bonus));
            assert!((16_000..=HISTORY_LIMIT).contains(&(i32::from(entry) * bonus.signum())));
        }
    }
}
