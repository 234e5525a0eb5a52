//! Looking for the mate in a game that is decided, or in which an attack makes up for much material.
//! Material then says little about a move, and the number of replies says much more.

use super::frame::Node;
use super::parameters::{lmr_forced_replies, lmr_replies};
use super::reductions::log;
use super::units::Value;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::Color;
use crate::support::cpu::Target;

/// Beyond this the game is decided.
pub(super) const CRUSHING: Value = Value(1200);
/// A value this near zero is a draw.
const LEVEL: i32 = 20;
/// More than two pawns.
const FAR_BEHIND: i32 = 400;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// A side that is far behind and still holds a draw has an attack, which may well be worth more.
    pub(super) fn find_attacker(&mut self, value: Value) -> Option<Color> {
        if value.0.abs() > LEVEL || !self.assumes().leads_end_in_mate {
            return None;
        }
        let eval = self.raw_evaluation().0;
        (eval.abs() > FAR_BEHIND).then(|| if eval < 0 { self.us() } else { !self.us() })
    }

    /// Whether the side to move has such a lead or such an attack. Its moves are not pruned for material.
    #[inline(always)]
    pub(super) fn seeks_mate(&self, node: &Node) -> bool {
        (node.alpha > CRUSHING || self.root.attacker == Some(self.us()))
            && self.assumes().leads_end_in_mate
    }

    /// Whether its opponent has. Material that it has just won is no reason to stop searching.
    #[inline(always)]
    pub(super) fn fears_mate(&self, node: &Node) -> bool {
        (node.beta < -CRUSHING || self.root.attacker == Some(!self.us()))
            && self.assumes().leads_end_in_mate
    }

    /// Forcing moves are searched deepest, also wherever captures are forced. It is called with the move made.
    #[inline(always)]
    pub(super) fn reduction_by_replies(&self, node: &Node) -> i32 {
        let weight = match self.position.forces_captures() {
            true => lmr_forced_replies(),
            false if self.seeks_mate(node) => lmr_replies(),
            false => return 0,
        };
        weight * (log(self.count_moves()) - log(3))
    }
}
