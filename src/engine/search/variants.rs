//! All that the search does differently in a variant.

use super::threats::Threats;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::{Bitboard, Move};
use crate::rules::position::Scope;
use crate::support::cpu::Target;

/// What the search may assume of some rules.
pub(super) struct Assumptions {
    /// A capture wins no more than its victim, and a lead counts for more while pieces are left.
    pub material_is_plain: bool,
    /// A crushing lead ends in mate, so that is what to look for.
    pub leads_end_in_mate: bool,
    /// The evaluation sees threats, so quiescence needs few checks and null moves are safe enough.
    pub evaluation_sees_threats: bool,
    /// The threats name just the squares that the opponent attacks.
    pub knows_attacks: bool,
    /// The dead draws of chess are draws, and so is a repetition.
    pub draws_as_in_chess: bool,
    /// The side with no move may have won.
    pub may_win_without_moving: bool,
    /// A side may have a horde of pawns, which does not run out of moves.
    pub may_have_a_horde: bool,
}

impl Assumptions {
    #[inline(always)]
    pub fn of(position: &impl Evaluate) -> Self {
        let is_chess = position.as_chess().is_some();
        Self {
            material_is_plain: is_chess,
            leads_end_in_mate: is_chess,
            evaluation_sees_threats: is_chess,
            knows_attacks: is_chess,
            draws_as_in_chess: is_chess,
            may_win_without_moving: !is_chess,
            may_have_a_horde: !is_chess,
        }
    }
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    #[inline(always)]
    pub(super) fn assumes(&self) -> Assumptions {
        Assumptions::of(&self.position)
    }

    /// A remembered move may come from another position. Chess has a quick test for most.
    #[inline(always)]
    pub(super) fn is_legal(&self, mv: Move) -> bool {
        self.target.run(
            #[inline(always)]
            || match self.position.as_chess() {
                Some(chess) if mv.is_normal() => chess.allows_normal(mv),
                _ => {
                    let scope = Scope::between(Bitboard::of(mv.from()), Bitboard::of(mv.to()));
                    let mut found = false;
                    self.position.generate(self.us(), scope, &mut |legal| found |= legal == mv);
                    found
                }
            },
        )
    }

    #[inline(always)]
    pub(super) fn count_moves(&self) -> i32 {
        if let Some(chess) = self.position.as_chess() {
            return chess.count_moves() as i32;
        }
        let mut count = 0;
        self.position.visit_moves(Bitboard::FULL, Bitboard::FULL, &mut |_| count += 1);
        count
    }

    /// Whether a move is a direct check, before the threats are found.
    #[inline(always)]
    pub(super) fn attacks_king_after(&self, mv: Move) -> bool {
        match self.position.as_chess() {
            Some(chess) => chess.is_direct_check(mv),
            None => Threats::in_variant(&self.position)
                .gives_check(self.position.moved_piece(mv).kind(), mv),
        }
    }

    #[inline(always)]
    pub(super) fn threats(&self) -> Threats {
        match self.position.as_chess() {
            Some(_) => Threats::in_chess(self.position.board(), !self.us()),
            None => Threats::in_variant(&self.position),
        }
    }
}
