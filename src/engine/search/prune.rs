//! Ways to search less: of a whole position, and then of single moves.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Candidate, Node, Role, Window};
use super::parameters::*;
use super::picker::Picker;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::{Kind, Move};
use crate::support::cpu::Target;

/// Reductions are counted in these parts of a ply.
const PLY: i32 = 1024;

/// 32 times the natural logarithm, in integers so that every platform searches alike.
const LOG: [i32; 64] = {
    let (mut table, mut number, mut sum) = ([0; 64], 2, 0);
    while number < 64 {
        // The area under 1/x by the midpoint rule.
        sum += (64 << 16) / (2 * number as i32 - 1);
        table[number] = (sum + (1 << 16)) >> 16;
        number += 1;
    }
    table
};

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// No mate from here can be quicker than one that is already known.
    #[inline(always)]
    pub(super) fn prune_by_mate_distance(&self, node: &Node) -> Verdict {
        let (worst, best) = (-Value::mate_at(self.ply), Value::mate_at(self.ply + 1));
        if best <= node.alpha {
            return Break(best);
        }
        if worst >= node.beta { Break(worst) } else { Continue(()) }
    }

    /// Guessing needs an evaluation to guess from, and a question that an estimate can answer.
    #[inline(always)]
    pub(super) fn may_prune_position(&self, node: &Node) -> bool {
        !node.is_principal()
            && !node.in_check
            && node.excluded.is_none()
            && !node.beta.is_decisive()
    }

    /// So far above beta that the few plies left will not bring it back.
    #[inline(always)]
    pub(super) fn reverse_futility(&self, node: &Node) -> Verdict {
        let margin = reverse_futility_margin() * (node.depth - i32::from(node.improving));
        if node.depth <= reverse_futility_depth() && node.estimate - margin.max(20) >= node.beta {
            return Break(node.estimate.midway_to(node.beta));
        }
        Continue(())
    }

    /// So far below alpha that only a capture could help, and none does.
    #[inline(always)]
    pub(super) fn razor(&mut self, node: &Node) -> Verdict {
        // In a lost ending such margins are met at depths where a search should find the mate.
        if node.depth <= 4
            && node.estimate + razor_margin() + razor_growth() * node.depth.squared() < node.alpha
        {
            let value = self.quiescence(node.role, node.window());
            if value <= node.alpha {
                return Break(value);
            }
        }
        Continue(())
    }

    /// If we stay above beta even after passing, some real move surely does too. That fails in
    /// zugzwang, so it needs a piece, and deep results are verified.
    #[inline(always)]
    pub(super) fn null_move(&mut self, node: &Node) -> Verdict {
        let just_passed = matches!(self.frame_back(1).played, Some((Move::NULL, _)));
        let allowed = node.depth >= 3 && !just_passed && self.ply >= self.null_move_floor;
        if !allowed || node.estimate < node.beta || !self.has_pieces() {
            return Continue(());
        }
        let surplus = ((node.estimate - node.beta) / null_move_surplus()).min(3);
        let depth = node.depth - null_move_reduction() - node.depth.0 / 3 - surplus;
        let undo = self.make(Move::NULL);
        let value = -self.search(node.role.reply(), node.window().flipped(), depth);
        self.unmake(Move::NULL, undo);
        if value >= node.beta && (node.depth < 14 || self.holds_without_passing(node, depth)) {
            // A mate found after an illegal move proves nothing.
            return Break(if value.is_decisive() { node.beta } else { value });
        }
        Continue(())
    }

    #[inline(always)]
    fn holds_without_passing(&mut self, node: &Node, depth: Depth) -> bool {
        let floor = self.ply + 1 + depth.0.max(0) as usize * 3 / 4;
        let outer_floor = std::mem::replace(&mut self.null_move_floor, floor);
        let value = self.search(Role::All, node.window(), depth);
        self.null_move_floor = outer_floor;
        value >= node.beta
    }

    #[inline(always)]
    fn has_pieces(&self) -> bool {
        let board = self.position.board();
        (board.of_color(self.us()) & !board.of_kind(Kind::PAWN)).several()
    }

    /// A capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &mut Node) -> Verdict {
        let (target, depth) = ((node.beta + probcut_margin()).unproven(), node.depth - 4);
        if depth < 1 || node.stored.is_some_and(|entry| entry.depth > depth && entry.value < target)
        {
            return Continue(());
        }
        let window = Window::at_least(target).flipped();
        let mut picker = Picker::winning(node.table_move(), ((target - node.eval) / 2).max(1));
        while let Some(mv) = self.next_move(&mut picker) {
            let undo = self.make(mv);
            let mut value = -self.quiescence(node.role.reply(), window);
            if value >= target {
                value = -self.search(node.role.reply(), window, depth);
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

    /// A position with no stored move was not worth much before, and is badly ordered now.
    #[inline(always)]
    pub(super) fn reduce_without_table_move(&self, node: &mut Node) {
        let is_unknown = node.table_move().is_none() && node.excluded.is_none() && !self.exhaustive;
        if is_unknown && node.depth >= 4 && node.role != Role::All {
            node.depth = node.depth - 1;
        }
    }

    /// Until one move has escaped mate, skipping the rest would report a mate that is not there.
    /// And when only a quicker mate will do, no margin says which move gives it.
    #[inline(always)]
    pub(super) fn may_prune_moves(&self, node: &Node) -> bool {
        self.ply > 0
            && !node.best.is_loss()
            && !node.alpha.is_win()
            && !self.exhaustive
            && self.has_pieces()
    }

    /// Quiet moves rarely help once many moves have failed, or when alpha is far out of reach.
    #[inline(always)]
    pub(super) fn quiet_moves_are_hopeless(&self, node: &Node, candidate: Candidate) -> bool {
        let enough = (late_move_count() + node.depth.squared()) / (2 - i32::from(node.improving));
        let depth = expected_depth(node, candidate);
        let hope = node.eval + futility_margin() + futility_growth() * depth;
        node.moves_seen > enough
            || (!candidate.is_noisy && !node.in_check && depth <= 8 && hope <= node.alpha)
    }

    /// Near the horizon there is no time to make up for lost material or a very poor record.
    #[inline(always)]
    pub(super) fn is_bad_move(&self, node: &Node, candidate: Candidate) -> bool {
        if candidate.is_noisy {
            return !self.see_at_least(candidate.mv, -noisy_exchange_margin() * node.depth);
        }
        (node.depth <= 4 && candidate.history < -history_prune_margin() * node.depth)
            || !self.see_at_least(
                candidate.mv,
                -quiet_exchange_margin() * expected_depth(node, candidate).squared(),
            )
    }

    /// Late move reductions: the ordering is usually right, so later moves get a shallower search
    /// first. It is called with the move made.
    #[inline(always)]
    pub(super) fn late_move_depth(
        &self,
        node: &Node,
        candidate: Candidate,
        depth: Depth,
    ) -> Option<Depth> {
        if node.depth < 2 || node.moves_seen <= 1 + i32::from(self.ply == 1) || self.exhaustive {
            return None;
        }
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let reduction = base_reduction(node, candidate)
            + when(node.role == Role::Cut, reduction_cut_node())
            + when(!node.improving, reduction_not_improving())
            + when(node.table_move_is_noisy && !candidate.is_noisy, reduction_table_capture())
            - when(node.was_principal(), reduction_principal())
            - when(self.position.in_check(), reduction_check());
        Some((depth - reduction / PLY).min(depth).max(Depth(1)))
    }
}

#[inline(always)]
fn base_reduction(node: &Node, candidate: Candidate) -> i32 {
    let log = |number: i32| LOG[number.clamp(0, 63) as usize];
    reduction_base() + reduction_growth() * log(node.depth.0) * log(node.moves_seen) / PLY
        - i32::from(candidate.is_noisy) * reduction_noisy()
        - candidate.history * reduction_history() / PLY
}

/// About how deep the move would be searched, once reduced.
#[inline(always)]
fn expected_depth(node: &Node, candidate: Candidate) -> Depth {
    (node.depth - base_reduction(node, candidate) / PLY).max(Depth(0))
}
