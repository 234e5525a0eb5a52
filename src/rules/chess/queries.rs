//! What is asked of a `Chess` position: its moves without allocation, its checks and its pins, and
//! whether one move is legal or gives check.

use fearless_simd::{Simd, dispatch};

use super::bulk_counter::BulkCounter;
use super::move_list::MoveList;
use super::position::Chess;
use super::threats::{ChecksAndPins, attackers};
use crate::rules::board::{Bitboard, Color, Kind, Move, Square, attacks};
use crate::rules::position::{Position, Rules, Scope, Sink};
use crate::support::cpu;

impl Chess {
    /// Every legal move, in a list on the stack.
    ///
    /// ```
    /// use tabiya::{Chess, Position};
    ///
    /// let (mut position, mut replies) = (Chess::default(), 0);
    /// for mv in position.moves() {
    ///     let undo = position.make(mv);
    ///     replies += position.count_moves();
    ///     position.unmake(mv, undo);
    /// }
    /// assert_eq!(replies, 400);
    /// ```
    #[inline]
    pub fn moves(&self) -> MoveList {
        let mut moves = MoveList::default();
        self.list_into(&mut moves);
        moves
    }

    /// Hands every legal move to `visit`, which is compiled into the generator.
    ///
    /// ```
    /// use tabiya::{Chess, Position};
    ///
    /// let position: Chess = "4k3/8/8/3p4/4P3/8/8/4K3 w - -".parse()?;
    /// let mut captures = 0;
    /// position.for_each_move(|mv| captures += u32::from(position.board().victim(mv).is_some()));
    /// assert_eq!(captures, 1);
    /// # Ok::<(), tabiya::FenError>(())
    /// ```
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        dispatch!(cpu::level(), _ => self.generate_all(&mut visit));
    }

    /// The number of legal moves, which is much quicker to find than the moves.
    #[inline]
    pub fn count_moves(&self) -> usize {
        dispatch!(cpu::level(), simd => self.count_with(simd))
    }

    /// The pieces that give check.
    ///
    /// ```
    /// use tabiya::{Bitboard, Chess, Color};
    ///
    /// let position: Chess = "4r1k1/8/8/b7/8/8/3N4/4K3 w - -".parse()?;
    /// let [a5, d2, e8] = ["a5", "d2", "e8"].map(|name| name.parse().unwrap());
    /// assert_eq!(position.checkers(), Bitboard::of(e8));
    /// assert_eq!(position.pinned(Color::White), Bitboard::of(d2));
    /// assert_eq!(position.attackers(Color::Black, d2), Bitboard::of(a5));
    /// # Ok::<(), tabiya::FenError>(())
    /// ```
    pub fn checkers(&self) -> Bitboard {
        let us = self.side_to_move();
        self.attackers(!us, self.board().king(us))
    }

    /// The pieces of `color` that stand alone between their king and an enemy slider.
    /// [`checkers`](Self::checkers) has an example.
    pub fn pinned(&self, color: Color) -> Bitboard {
        ChecksAndPins::new(self.board(), color, self.board().king(color)).pinned
    }

    /// The pieces of `color` that attack `square`, pinned or not. [`checkers`](Self::checkers) has
    /// an example.
    pub fn attackers(&self, color: Color, square: Square) -> Bitboard {
        attackers(self.board(), color, square, self.board().occupied())
    }

    fn list_into(&self, moves: &mut MoveList) {
        dispatch!(cpu::level(), simd => moves.fill(simd, #[inline(always)] |writer| self.generate_all(writer)));
    }

    #[inline(always)]
    fn count_with(&self, simd: impl Simd) -> usize {
        let mut counter = BulkCounter::new(simd);
        self.generate_all(&mut counter);
        counter.total() as usize
    }

    /// A constant side gives each colour its own copy of the generator.
    #[inline(always)]
    fn generate_all(&self, sink: &mut impl Sink) {
        match self.side_to_move() {
            Color::White => self.generate(Color::White, Scope::ALL, sink),
            Color::Black => self.generate(Color::Black, Scope::ALL, sink),
        }
    }

    /// Whether a move of the normal kind is legal, wherever it came from.
    #[inline(always)]
    pub(crate) fn allows_normal(&self, mv: Move) -> bool {
        let (board, us, from, to) = (self.board(), self.side_to_move(), mv.from(), mv.to());
        if !board.of_color(us).contains(from) || board.of_color(us).contains(to) {
            return false;
        }
        let (kind, occupied) = (board.mover(from).kind(), board.occupied());
        let mut reach = attacks::of_kind(kind, us, from, occupied);
        if kind == Kind::PAWN {
            let single = Bitboard::of(from).forward(us) & !occupied;
            let double = (single & Bitboard::relative_rank(us, 2)).forward(us) & !occupied;
            reach = (reach & occupied | single | double) & !Bitboard::relative_rank(us, 7);
        }
        let king = if kind == Kind::KING { to } else { board.king(us) };
        let occupied = occupied ^ Bitboard::of(from) | Bitboard::of(to);
        reach.contains(to) && (attackers(board, !us, king, occupied) & !Bitboard::of(to)).is_empty()
    }

    /// Whether the piece that a legal move carries attacks the opponent's king from its target.
    #[inline(always)]
    pub(crate) fn is_direct_check(&self, mv: Move) -> bool {
        let (board, us) = (self.board(), self.side_to_move());
        attacks::of_kind(board.mover(mv.from()).kind(), us, mv.to(), board.occupied())
            .contains(board.king(!us))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::board::zobrist::scramble;

    #[test]
    fn every_normal_move_is_judged_as_the_generator_does() {
        let mut position = Chess::default();
        for ply in 0..600 {
            if ply % 200 == 0 || position.legal_moves().is_empty() {
                position = Chess::default();
            }
            let legal = position.legal_moves();
            for mv in (1..64 * 64).filter_map(Move::from_bits) {
                assert_eq!(position.allows_normal(mv), legal.contains(&mv), "{position:?} {mv:?}");
            }
            position.make(legal[scramble(ply) as usize % legal.len()]);
        }
    }
}
