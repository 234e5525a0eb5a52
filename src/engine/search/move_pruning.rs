//! Skipping single moves near the horizon.

use super::frame::{Candidate, Node};
use super::history::HISTORY_LIMIT;
use super::parameters::*;
use super::picker::Picker;
use super::reductions::expected_depth;
use super::units::Value;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Until one move has escaped mate, skipping the rest would report a mate that is not there.
    /// And when only a quicker mate will do, no margin says which move gives it.
    #[inline(always)]
    pub(super) fn may_prune_moves(&self, node: &Node) -> bool {
        let is_spared = self.ply == 0 || node.is_pv() && self.spares_pv();
        !is_spared
            && !node.best.is_loss()
            && !node.alpha.is_win()
            && !self.exhaustive
            && self.has_pieces()
    }

    /// Whether to skip this move. It may also tell the picker to drop the remaining quiet moves.
    #[inline(always)]
    pub(super) fn prunes(
        &self,
        node: &mut Node,
        candidate: Candidate,
        picker: &mut Picker,
    ) -> bool {
        if self.seeks_mate(node) && (candidate.gives_check || node.depth >= 2) {
            let is_late = !candidate.gives_check && late_move_pruning(node, candidate);
            if is_late {
                picker.skip_quiets();
            }
            return is_late && !candidate.is_noisy;
        }
        if late_move_pruning(node, candidate) {
            picker.skip_quiets();
        } else if let Some(hope) = futility_pruning(node, candidate) {
            // The node's bound must cover the moves that it skips.
            node.best = node.best.max(hope);
            picker.skip_quiets();
        }
        // A check forces the reply, so neither the evaluation nor the history can rule it out.
        let is_hopeless = if candidate.is_noisy {
            (picker.is_at_bad_noisy() && bad_noisy_futility_pruning(node))
                || self.capture_futility_pruning(node, candidate)
        } else {
            picker.skips_quiets() || history_pruning(node, candidate)
        };
        (is_hopeless && !candidate.gives_check) || self.see_pruning(node, candidate)
    }

    /// Even with its victim for free, the capture would leave us far below alpha.
    #[inline(always)]
    fn capture_futility_pruning(&self, node: &Node, candidate: Candidate) -> bool {
        if !self.assumes().material_is_plain {
            return false;
        }
        let victim = self.position.board().victim(candidate.mv);
        // The evaluation counts a pawn as nearly twice what SEE does.
        let margin = 2 * victim.map_or(0, |kind| self.position.value_of(kind))
            + capture_futility_margin()
            + capture_futility_growth() * expected_depth(node, candidate)
            + candidate.history / 64;
        let applies = !node.in_check && node.depth < 7 && candidate.mv.promotion().is_none();
        applies && node.eval + margin <= node.alpha
    }

    /// There is too little depth left to make up for the material that the move loses.
    #[inline(always)]
    fn see_pruning(&self, node: &Node, candidate: Candidate) -> bool {
        if self.is_out_of_reach(candidate.mv) {
            return false;
        }
        let margin = if candidate.is_noisy {
            see_noisy_margin() * node.depth + candidate.history * see_history() / 1024
        } else {
            see_quiet_margin() * expected_depth(node, candidate).squared()
                + candidate.history * see_quiet_history() / HISTORY_LIMIT
                + when(candidate.gives_check, see_check_margin())
        };
        !self.see_at_least(candidate.mv, -margin.max(0))
    }
}

/// Quiet moves rarely help once many moves have failed.
#[inline(always)]
fn late_move_pruning(node: &Node, candidate: Candidate) -> bool {
    let (base, growth) = match node.improving {
        true => (late_move_base_improving(), late_move_growth_improving()),
        false => (late_move_base(), late_move_growth()),
    };
    let credit = when(!candidate.is_noisy, candidate.history) * late_move_history() / HISTORY_LIMIT;
    16 * node.move_count > base + growth * node.depth.squared() + credit
}

/// Alpha is further above the evaluation than a quiet move can gain. It gives the most that one could reach.
#[inline(always)]
fn futility_pruning(node: &Node, candidate: Candidate) -> Option<Value> {
    let depth = expected_depth(node, candidate);
    let margin = futility_margin()
        + futility_growth() * depth
        + candidate.history * futility_history() / 1024
        + node.complexity * futility_complexity() / 1024;
    let applies = !candidate.is_noisy && !node.in_check && depth <= 8;
    Some(node.eval + margin).filter(|&hope| applies && hope <= node.alpha)
}

/// The same for a capture that is expected to lose material.
#[inline(always)]
fn bad_noisy_futility_pruning(node: &Node) -> bool {
    let margin = bad_noisy_futility_margin() * node.depth;
    !node.in_check && node.depth < 8 && node.eval + margin <= node.alpha
}

/// The move has nearly always failed in positions like this one.
#[inline(always)]
fn history_pruning(node: &Node, candidate: Candidate) -> bool {
    node.depth <= 4 && candidate.history < -history_pruning_margin() * node.depth
}
