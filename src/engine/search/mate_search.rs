//! Looking for the mate in a game that is already decided. Material then says little about a move,
//! since mates often give it away, and the number of replies says much more.

use super::frame::Node;
use super::parameters::lmr_replies;
use super::reductions::log;
use super::units::Value;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::support::cpu::Target;

/// Beyond this the game is decided.
pub(super) const CRUSHING: Value = Value(1200);

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Whether the side to move has such a lead in chess. Its moves are not pruned for material.
    #[inline(always)]
    pub(super) fn seeks_mate(&self, node: &Node) -> bool {
        node.alpha > CRUSHING && self.assumes().leads_end_in_mate
    }

    /// Whether its opponent has. Material that it has just won is no reason to stop searching.
    #[inline(always)]
    pub(super) fn fears_mate(&self, node: &Node) -> bool {
        node.beta < -CRUSHING && self.assumes().leads_end_in_mate
    }

    /// Forcing moves are searched deepest. It is called with the move made.
    #[inline(always)]
    pub(super) fn reduction_by_replies(&self, node: &Node) -> i32 {
        match self.position.as_chess() {
            Some(chess) if self.seeks_mate(node) => {
                lmr_replies() * (log(chess.count_moves() as i32) - log(3))
            }
            _ => 0,
        }
    }
}
