//! Searching less deeply where little is likely to be found.

use super::frame::{Candidate, Node, NodeType};
use super::parameters::*;
use super::units::Depth;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::support::cpu::Target;

/// Reductions are counted in these parts of a ply.
pub(super) const PLY: i32 = 1024;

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
    /// LMR: the ordering is usually right, so later moves are first searched to this lesser depth.
    /// It is called with the move made.
    #[inline(always)]
    pub(super) fn late_move_reduction(
        &self,
        node: &Node,
        candidate: Candidate,
        depth: Depth,
    ) -> Option<Depth> {
        if node.depth < 2 || node.move_count <= 1 + i32::from(self.ply == 1) || self.exhaustive {
            return None;
        }
        let reduction = base_reduction(node, candidate)
            + self.reduction_by_node(node)
            + self.reduction_by_move(node, candidate)
            + self.reduction_by_replies(node)
            + self.thread_bias();
        // Where captures are forced, a move that leaves few replies may even gain a ply.
        let deepest = depth + i32::from(self.position.forces_captures());
        Some((depth - reduction / PLY).min(deepest).max(Depth(1)))
    }

    /// More where a later move is unlikely to matter, and less where the PV may run.
    #[inline(always)]
    fn reduction_by_node(&self, node: &Node) -> i32 {
        let is_well_known = node.tt_entry.is_some_and(|entry| entry.depth >= node.depth);
        // The opponent has easily refuted our other moves.
        let is_often_refuted = self.frame_back(0).cutoffs > 2;
        let deficit = when(!node.in_check, (node.alpha - node.eval).clamp(-100, 200));
        // The fewer the pieces, the more depth is worth against width.
        let sparseness = 20 - self.position.board().occupied().count() as i32;
        when(node.is_cut(), lmr_cut_node())
            + when(node.is_cut() && node.tt_move.is_none(), lmr_no_tt_move())
            + when(!node.improving, lmr_not_improving())
            + when(is_often_refuted, lmr_cutoffs())
            + node.alpha_raises * lmr_alpha_raise()
            + deficit * lmr_deficit() / 16
            + when(self.assumes().material_is_plain, sparseness * lmr_sparseness())
            - when(node.is_pv(), lmr_pv())
            - when(node.tt_pv, lmr_tt_pv())
            - when(is_well_known, lmr_well_known() + when(node.tt_pv, lmr_tt_depth()))
            - node.complexity * lmr_complexity() / 16
    }

    /// Less for a move that forces play. A killer comes earlier than its history would put it, and
    /// pays that back here.
    #[inline(always)]
    fn reduction_by_move(&self, node: &Node, Candidate { mv, is_noisy, .. }: Candidate) -> i32 {
        let parent = self.frame_back(1);
        let makes_contact =
            parent.threats.attacked.contains(mv.to()) && self.assumes().knows_attacks;
        when(!is_noisy && node.tt_move_is_noisy, lmr_tt_capture())
            + when(parent.killer == Some(mv), lmr_killer())
            - when(!is_noisy && makes_contact, lmr_contact())
            - when(self.frame_back(0).in_check, lmr_check())
            - when(self.position.must_capture(), lmr_forces_capture())
    }

    /// Helpers reduce a little more or less than the main thread, so that they do not repeat its tree.
    #[inline(always)]
    fn thread_bias(&self) -> i32 {
        [0, 48, -48, 96][self.thread as usize % 4]
    }

    /// The parent chose its reduction before seeing this position. Its evaluation may correct that.
    #[inline(always)]
    pub(super) fn hindsight(&mut self, node: &mut Node) {
        let reduction = std::mem::take(&mut self.parent_frame().reduction);
        let Some(loss) = self.opponent_loss(node) else { return };
        if reduction >= 3 && loss < 0 {
            node.depth = node.depth + 1;
        } else if reduction >= 1 && node.depth >= 2 && loss > hindsight_margin() {
            node.depth = node.depth - 1;
        }
    }

    /// IIR: a position with no TT move was not worth much before, and is badly ordered now.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction(&self, node: &mut Node) {
        let is_unknown = node.tt_move.is_none() && node.excluded.is_none() && !self.exhaustive;
        if is_unknown && node.depth >= 4 && node.kind != NodeType::All {
            node.depth = node.depth - 1;
        }
    }
}

#[inline(always)]
pub(super) fn log(number: i32) -> i32 {
    LOG[number.clamp(0, 63) as usize]
}

#[inline(always)]
fn base_reduction(node: &Node, candidate: Candidate) -> i32 {
    lmr_base() + lmr_growth() * log(node.depth.0) * log(node.move_count) / PLY
        - when(candidate.is_noisy, lmr_noisy())
        - candidate.history * lmr_history() / PLY
}

/// About how deep the move would be searched, once reduced.
#[inline(always)]
pub(super) fn expected_depth(node: &Node, candidate: Candidate) -> Depth {
    (node.depth - base_reduction(node, candidate) / PLY).max(Depth(0))
}
