//! Ending the search of a position before its moves are tried.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Node, NodeType, Window};
use super::mate_search::CRUSHING;
use super::parameters::*;
use super::picker::Picker;
use super::reductions::PLY;
use super::transposition::Bound;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::{Kind, Move};
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// No mate from here can be quicker than one that is already known.
    #[inline(always)]
    pub(super) fn mate_distance_pruning(&self, node: &Node) -> Verdict {
        let (worst, best) = (-Value::mate_at(self.ply), Value::mate_at(self.ply + 1));
        let best = best + i32::from(self.assumes().may_win_without_moving);
        if best <= node.alpha {
            return Break(best);
        }
        if worst >= node.beta { Break(worst) } else { Continue(()) }
    }

    /// Guessing needs an evaluation to guess from, and a question that an estimate can answer.
    #[inline(always)]
    pub(super) fn may_prune_node(&self, node: &Node) -> bool {
        !node.is_pv()
            && !node.in_check
            && node.excluded.is_none()
            && !node.beta.is_decisive()
            && !self.fears_mate(node)
    }

    /// So far above beta that the few plies left will not bring it back. A quiet TT move says that
    /// the evaluation was not enough last time.
    #[inline(always)]
    pub(super) fn reverse_futility_pruning(&self, node: &Node) -> Verdict {
        let is_opponent_worsening = self.opponent_loss(node).is_some_and(|loss| loss > 0);
        let margin = reverse_futility_margin() * (node.depth - i32::from(node.improving))
            + reverse_futility_growth() * node.depth.squared() / 16
            - when(is_opponent_worsening, reverse_futility_worsening());
        let margin = margin.max(20) + node.complexity * futility_complexity() / 1024;
        let applies = !node.tt_pv && node.depth <= reverse_futility_depth();
        if applies
            && node.estimate - margin >= node.beta
            && node.tt_move.is_none_or(|mv| self.position.board().is_noisy(mv))
        {
            return Break(node.estimate.midway_to(node.beta));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help, and none does.
    #[inline(always)]
    pub(super) fn razoring(&mut self, node: &Node) -> Verdict {
        let margin = razor_margin() + razor_growth() * node.depth.squared();
        if node.depth <= 4 && node.alpha <= CRUSHING && node.estimate + margin < node.alpha {
            let value = self.quiescence(node.kind, node.window(), Depth::QUIESCENCE);
            if value <= node.alpha {
                return Break(value);
            }
        }
        Continue(())
    }

    /// If we stay above beta even after passing, some real move surely does too. That fails in
    /// zugzwang, so it needs a piece, and deep results are verified.
    #[inline(always)]
    pub(super) fn null_move_pruning(&mut self, node: &Node) -> Verdict {
        let is_allowed = self.suits_null_move(node)
            && self.position.is_zugzwang_rare()
            && self.frame_back(1).played.mv != Move::NULL
            && self.ply >= self.null_move_floor
            && node.beta >= -CRUSHING;
        let bar = node.beta + null_move_margin() - null_move_margin_slope() * node.depth
            + when(node.tt_pv, null_move_tt_pv());
        if !is_allowed || node.estimate < node.beta || node.eval < bar || !self.has_pieces() {
            return Continue(());
        }
        let surplus = ((node.estimate - node.beta) / null_move_surplus()).min(3);
        let reduction = null_move_base() + null_move_growth() * node.depth;
        let depth = node.depth - reduction / PLY - surplus;
        let undo = self.make(Move::NULL);
        let value = -self.search(node.kind.child(), node.window().flipped(), depth);
        self.unmake(Move::NULL, undo);
        if value >= node.beta && (node.depth < 14 || self.verifies_null_move(node, depth)) {
            // A mate found after an illegal move proves nothing.
            return Break(if value.is_decisive() { node.beta } else { value });
        }
        Continue(())
    }

    /// The TT entry after a null move can arrive while the position is evaluated.
    #[inline(always)]
    pub(super) fn prefetch_null_move(&self, node: &Node) {
        if self.suits_null_move(node) {
            self.prefetch_after(Move::NULL);
        }
    }

    #[inline(always)]
    fn suits_null_move(&self, node: &Node) -> bool {
        if self.assumes().evaluation_sees_threats {
            !node.is_pv()
        } else {
            node.is_cut() && node.depth >= 3
        }
    }

    #[inline(always)]
    fn verifies_null_move(&mut self, node: &Node, depth: Depth) -> bool {
        let floor = self.ply + 1 + depth.0.max(0) as usize * 3 / 4;
        let outer_floor = std::mem::replace(&mut self.null_move_floor, floor);
        let value = self.search(NodeType::All, node.window(), depth);
        self.null_move_floor = outer_floor;
        value >= node.beta
    }

    #[inline(always)]
    pub(super) fn has_pieces(&self) -> bool {
        let board = self.position.board();
        let own = board.of_color(self.us());
        (own & !board.of_kind(Kind::PAWN)).several()
            || (self.assumes().may_have_a_horde && own.count() > 12)
    }

    /// A capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &mut Node) -> Verdict {
        let (target, depth) = ((node.beta + probcut_margin()).unproven(), node.depth - 4);
        let has_failed = node.tt_entry.is_some_and(|tt| tt.depth > depth && tt.value < target);
        if depth < 1 || has_failed {
            return Continue(());
        }
        let window = Window::at_least(target).flipped();
        let mut picker = Picker::noisy(node.tt_move, Some(((target - node.eval) / 2).max(1)));
        while let Some(mv) = self.next_move(&mut picker) {
            let undo = self.make(mv);
            let mut value = -self.quiescence(node.kind.child(), window, Depth::QUIESCENCE);
            if value >= target {
                value = -self.search(node.kind.child(), window, depth);
            }
            self.unmake(mv, undo);
            if value >= target && !self.stopped {
                (node.best, node.best_move) = (value, Some(mv));
                self.store(node, depth + 1);
                return Break(value);
            }
        }
        Continue(())
    }

    /// ProbCut with no search: the TT already holds such a shallow result.
    #[inline(always)]
    pub(super) fn tt_probcut(&self, node: &Node) -> Verdict {
        let target = node.beta + tt_probcut_margin();
        let suffices = node.tt_entry.is_some_and(|entry| {
            matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth >= node.depth - 4
                && entry.value >= target
                && !entry.value.is_decisive()
        });
        let applies = !node.is_pv() && !node.beta.is_decisive();
        if applies && suffices { Break(target) } else { Continue(()) }
    }
}
