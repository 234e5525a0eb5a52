//! Quiescence search: past the horizon, captures are played out, so that only quiet positions are
//! evaluated.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Node, NodeType, Window};
use super::parameters::*;
use super::picker::Picker;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// `depth` counts down from zero.
    #[inline(always)]
    pub(super) fn quiescence(&mut self, kind: NodeType, window: Window, depth: Depth) -> Value {
        self.target.run(
            #[inline(always)]
            || {
                let mut node = Node::new(kind, window, depth, self.is_forced(depth));
                let (Break(value) | Continue(value)) = self.visit_quiescent(&mut node);
                value
            },
        )
    }

    #[inline(always)]
    fn visit_quiescent(&mut self, node: &mut Node) -> Verdict<Value> {
        self.enter(node)?;
        self.probe_tt(node);
        self.tt_cutoff(node)?;
        self.evaluate(node);
        // Standing pat: nobody is forced to capture. In check that choice does not exist.
        if !node.in_check {
            node.best = node.estimate;
            node.alpha = node.alpha.max(node.best);
        }
        if node.best < node.beta {
            self.search_captures(node)?;
        }
        if node.in_check && node.move_count == 0 {
            return Break(self.value_without_moves(node));
        }
        // So shallow a search overshoots, and half of its surplus over beta is believed.
        if node.best > node.beta && !node.best.is_decisive() && !node.beta.is_decisive() {
            node.best = node.best.midway_to(node.beta);
        }
        // Standing pat must not push out the result of a real search.
        if node.move_count > 0 || node.tt_entry.is_none_or(|entry| entry.depth <= 0) {
            self.store(node, Depth::QUIESCENCE);
        }
        Continue(node.best)
    }

    #[inline(always)]
    fn search_captures(&mut self, node: &mut Node) -> Verdict {
        let mut picker = self.quiescence_picker(node);
        while let Some(mv) = self.next_move(&mut picker) {
            node.move_count += 1;
            if !node.in_check && self.quiescence_pruning(node, mv) {
                continue;
            }
            let undo = self.make(mv);
            let value = -self.quiescence(node.kind, node.window().flipped(), node.depth - 1);
            self.unmake(mv, undo);
            if self.stopped {
                return Break(Value::DRAW);
            }
            if self.accept(node, mv, value) {
                break;
            }
            // One escape shows that the check is not mate.
            if node.in_check && !node.best.is_loss() {
                picker.skip_quiets();
            }
        }
        Continue(())
    }

    /// Every evasion; or else good captures, and sometimes safe checks.
    #[inline(always)]
    fn quiescence_picker(&mut self, node: &Node) -> Picker {
        if node.in_check {
            self.find_threats();
            return Picker::all(node.tt_move, None);
        }
        // The further behind we are, the more a capture must win.
        let least_gain = ((node.alpha - node.eval) / 8).min(100);
        let picker = Picker::noisy(node.tt_move, Some(least_gain - quiescence_see_margin()));
        if self.tries_quiet_checks(node) {
            self.find_threats();
            return picker.with_quiet_checks();
        }
        picker
    }

    /// They cost time, which in chess pays only on the PV, and with a lead that makes mate likely.
    #[inline(always)]
    fn tries_quiet_checks(&self, node: &Node) -> bool {
        let leads = node.alpha > Value(quiescence_check_lead());
        node.depth == Depth::QUIESCENCE
            && (node.is_pv() || leads || !self.assumes().evaluation_sees_threats)
    }

    /// An even trade does not close a wide gap to alpha, and the third-best capture seldom does.
    #[inline(always)]
    fn quiescence_pruning(&self, node: &mut Node, mv: Move) -> bool {
        let hope = node.eval + quiescence_futility_margin();
        let is_late = node.move_count > 2;
        let recaptures = self.frame_back(1).played.mv.to() == mv.to();
        if !is_late && hope > node.alpha || recaptures || mv.promotion().is_some() {
            return false;
        }
        if (!is_late && self.see_at_least(mv, 1)) || self.attacks_king_after(mv) {
            return false;
        }
        if !is_late {
            node.best = node.best.max(hope);
        }
        true
    }
}
