//! Scores quiet moves for the picker as they are generated. There are many of them, so what is the
//! same for all moves of a piece is looked up once.

use super::history::QuietRows;
use super::parameters::quiet_check_bonus;
use super::ranking::packed;
use super::threats::Threats;
use crate::engine::eval::Evaluate;
use crate::rules::board::{Bitboard, Board, Color, Move, MoveKind, Square};
use crate::rules::position::Sink;
use crate::support::cpu::Target;

pub(super) struct QuietScorer<'a, T, P> {
    pub target: T,
    pub position: &'a P,
    pub history: QuietRows<'a>,
    pub threats: &'a Threats,
    pub moves: &'a mut Vec<i32>,
}

impl<T: Target, P: Evaluate> QuietScorer<'_, T, P> {
    /// Adds moves that differ from `like` in their target alone.
    #[inline(always)]
    fn add(&mut self, like: Move, targets: Bitboard) {
        let piece = self.position.moved_piece(like);
        let history = self.history.of_piece(piece, like.from());
        let escape_bonus = self.threats.escape_bonus(piece.kind(), like.from());
        let first = self.moves.len();
        for to in targets {
            let score = history.total(to) + history.by_pawns(to) + escape_bonus(to);
            self.moves.push(packed(like.bits_with_target(to), score >> 2));
        }
        for to in targets & self.threats.checks_by(piece.kind()) {
            let index = first + (targets.0 & (Bitboard::of(to).0 - 1)).count_ones() as usize;
            if Move::from_bits(self.moves[index] as u16).is_some_and(|mv| self.is_sound(mv)) {
                self.moves[index] += packed(0, quiet_check_bonus() >> 2);
            }
        }
    }

    /// One copy serves all the places where the generator hands over moves.
    #[inline(always)]
    fn add_apart(&mut self, like: Move, targets: Bitboard) {
        self.target.run(
            #[inline(always)]
            || self.add(like, targets),
        );
    }

    #[inline(always)]
    fn is_sound(&self, mv: Move) -> bool {
        self.threats.is_out_of_reach(mv) || self.position.see_at_least(mv, -40)
    }
}

impl<T: Target, P: Evaluate> Sink for QuietScorer<'_, T, P> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.add_apart(mv, Bitboard::of(mv.to()));
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        if let Some(to) = targets.first() {
            self.add_apart(Move::new(from, to, MoveKind::Normal), targets);
        }
    }

    #[inline(always)]
    fn attack_map(&self, _: &Board, _: Color) -> Bitboard {
        self.threats.attacked
    }
}
