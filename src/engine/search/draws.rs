//! Draws that need no search: repetition, fifty moves, and endings that cannot be won.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::Node;
use super::units::Value;
use super::worker::{Verdict, Worker};
use crate::engine::eval::{Evaluate, is_dead_draw};
use crate::rules::board::{Color, Move, zobrist};
use crate::rules::position::Scope;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    #[inline(always)]
    pub(super) fn is_drawn(&self, node: &Node) -> bool {
        let position = &self.position;
        if position.fifty_move_count() >= 100 {
            return !(node.in_check && position.legal_moves().is_empty());
        }
        self.is_repetition()
            || (position.cannot_mate(Color::White) && position.cannot_mate(Color::Black))
            || (self.assumes().draws_as_in_chess && is_dead_draw(position.board(), self.us()))
    }

    /// A position that repeats within the search could be repeated again, so that is a draw. One
    /// from the game itself must really stand for the third time.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let reversible = self.keys.len().min(self.position.reversible_plies());
        let (mut back, mut seen) = (4, false);
        while back <= reversible {
            if self.key_back(back) == self.position.key() {
                if (seen || back < self.ply) && !self.passed_within(back) {
                    return true;
                }
                seen = true;
            }
            back += 2;
        }
        false
    }

    /// If one of our moves repeats a position of this search, we have at least a draw.
    #[inline(always)]
    pub(super) fn upcoming_repetition(&self, node: &Node) -> Verdict {
        if node.beta > Value::DRAW || node.excluded.is_some() || !self.assumes().draws_as_in_chess {
            return Continue(());
        }
        let reach = self.ply.saturating_sub(1).min(self.position.halfmove_clock() as usize);
        // Our move can restore a position only if the opponent's moves since then cancel out.
        let mut theirs = self.position.key() ^ self.key_back(1) ^ zobrist::BLACK_TO_MOVE;
        let mut back = 3;
        while back <= reach {
            theirs ^= self.key_back(back - 1) ^ self.key_back(back) ^ zobrist::BLACK_TO_MOVE;
            if theirs == 0 && !self.passed_within(back) && self.can_reach(self.key_back(back)) {
                return Break(Value::DRAW);
            }
            back += 2;
        }
        Continue(())
    }

    #[cold]
    fn can_reach(&self, key: u64) -> bool {
        let mut found = false;
        self.position.generate(self.us(), Scope::QUIET, &mut |mv: Move| {
            found |= mv.is_normal() && self.key_after(mv) == key;
        });
        found
    }

    fn passed_within(&self, plies: usize) -> bool {
        (1..=plies.min(self.ply)).any(|back| self.frame_back(back).played.mv == Move::NULL)
    }
}
