//! The history heuristics: how often each move has caused a cutoff. They last the whole game.

use bytemuck::{Pod, Zeroable};

use super::parameters::{butterfly_share, continuation_share};
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, Piece, Square};
use crate::rules::position::Rules;
use crate::support::cpu;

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

/// A share, in 1024ths, of a bonus.
#[inline(always)]
pub(super) fn scaled(bonus: i32, share: i32) -> i32 {
    bonus * share / 1024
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
        Self((row_of(position.moved_piece(mv)) * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0).min(Self::COUNT - 1)
    }
}

/// The last two rows are the kings', one for each colour.
#[inline(always)]
fn row_of(piece: Piece) -> usize {
    piece.index().min(PIECES - 2 + piece.color().index())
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
}

/// By a square, and by whether the opponent attacks it.
type BySquare<T> = [[T; 2]; 64];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct History {
    /// Quiet moves, by side, origin and target.
    pub butterfly: [BySquare<BySquare<i16>>; 2],
    /// Quiet moves, by an earlier move.
    pub continuation: [[i16; PieceTo::COUNT]; PieceTo::COUNT],
    /// Quiet moves, by pawn structure.
    pub pawn: [[i16; PieceTo::COUNT]; PAWN_SLOTS],
    /// Captures and promotions, by victim.
    pub capture: [[i16; 8]; PieceTo::COUNT],
}

impl History {
    /// Butterfly history knows least of the position, so it goes stale fastest as the game moves on.
    #[inline(always)]
    pub fn decay(&mut self) {
        for entry in bytemuck::cast_slice_mut::<_, i16>(&mut self.butterfly) {
            *entry -= *entry / 8 * 3;
        }
    }

    #[inline(always)]
    pub fn rows(&self, context: &QuietContext) -> QuietRows<'_> {
        let after = |back: usize| &self.continuation[context.earlier[back].index()];
        QuietRows {
            attacked: context.attacked,
            butterfly: &self.butterfly[usize::from(context.black_to_move)],
            by_piece: [after(0), after(1), after(2), &self.pawn[usize::from(context.pawns)]],
        }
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
        self.update_butterfly(context, mv, scaled(bonus, butterfly_share()));
        self.update_continuation(context, piece_to, bonus);
        add(&mut self.pawn[usize::from(context.pawns)][piece_to.index()], bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, context: &QuietContext, mv: Move, bonus: i32) {
        let is_attacked = |square| usize::from(context.attacked.contains(square));
        let (side, from, to) = (usize::from(context.black_to_move), mv.from(), mv.to());
        let targets = &mut self.butterfly[side][from.index()][is_attacked(from)];
        add(&mut targets[to.index()][is_attacked(to)], bonus);
    }

    #[inline(always)]
    pub fn update_continuation(&mut self, context: &QuietContext, piece_to: PieceTo, bonus: i32) {
        let bonus = scaled(bonus, continuation_share());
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

/// The part of the quiet histories that applies in one position.
pub(super) struct QuietRows<'a> {
    attacked: Bitboard,
    butterfly: &'a BySquare<BySquare<i16>>,
    /// The three continuation histories, and the pawn history.
    by_piece: [&'a [i16; PieceTo::COUNT]; 4],
}

impl<'a> QuietRows<'a> {
    /// Asks for all of a side's rows at once, or each piece would wait for its own in turn.
    #[inline(always)]
    pub fn prefetch(&self, us: Color) {
        for table in self.by_piece {
            for rows in table.as_chunks::<64>().0.as_chunks::<2>().0 {
                // A row is two cache lines.
                cpu::prefetch(&rows[us.index()][0]);
                cpu::prefetch(&rows[us.index()][32]);
            }
        }
    }

    #[inline(always)]
    pub fn of_piece(&self, piece: Piece, from: Square) -> PieceRows<'a> {
        let row = |table: usize| &self.by_piece[table].as_chunks().0[row_of(piece)];
        PieceRows {
            attacked: self.attacked,
            butterfly: &self.butterfly[from.index()][usize::from(self.attacked.contains(from))],
            continuation: [row(0), row(1), row(2)],
            pawn: row(3),
        }
    }
}

/// The part that applies to one piece, by its target.
pub(super) struct PieceRows<'a> {
    attacked: Bitboard,
    butterfly: &'a BySquare<i16>,
    continuation: [&'a [i16; 64]; 3],
    pawn: &'a [i16; 64],
}

impl PieceRows<'_> {
    #[inline(always)]
    pub fn total(&self, to: Square) -> i32 {
        let after = |back: usize| i32::from(self.continuation[back][to.index()]);
        let butterfly = self.butterfly[to.index()][usize::from(self.attacked.contains(to))];
        i32::from(butterfly) + after(0) + after(1) + (after(2) >> 1)
    }

    /// Pawn history says too little of any one move to prune by, and serves only for ordering.
    #[inline(always)]
    pub fn by_pawns(&self, to: Square) -> i32 {
        i32::from(self.pawn[to.index()])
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
