//! A node's static evaluation, and what the search makes of it.

use super::frame::Node;
use super::parameters::*;
use super::transposition::Entry;
use super::units::Value;
use super::worker::Worker;
use crate::engine::eval::{Evaluate, KNOWN_WIN};
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        if node.in_check {
            return;
        }
        let raw = match node.tt_entry.and_then(|entry| entry.eval) {
            Some(raw) => raw,
            None => self.raw_evaluation(),
        };
        // Pruning often ends the visit before anything else is stored.
        if node.tt_entry.is_none() && node.excluded.is_none() && node.depth > 0 {
            self.tt.store(self.tt_key(), self.ply, Entry::of_eval(raw, node.tt_pv));
        }
        node.raw_eval = Some(raw);
        (node.eval, node.complexity) = self.corrected(raw);
        node.estimate = match node.tt_entry {
            Some(entry) if entry.proves(node.eval) && !entry.value.is_decisive() => entry.value,
            _ => node.eval,
        };
    }

    #[inline(always)]
    pub(super) fn raw_evaluation(&mut self) -> Value {
        self.target.run(
            #[inline(always)]
            || {
                let error = self
                    .shared
                    .handicap
                    .map_or(0, |handicap| handicap.misjudgement(self.position.key()));
                Value(self.evaluator.evaluate(&self.position) + error)
            },
        )
    }

    /// The evaluation, scaled by material and the fifty-move count and then corrected, and the size
    /// of the correction. Any of these would drown the small steps that lead to mating a bare king,
    /// and would blur the zero of an ending that nobody can win.
    #[inline(always)]
    fn corrected(&mut self, raw: Value) -> (Value, i32) {
        if raw.0.abs() >= KNOWN_WIN || raw == Value::DRAW {
            return (raw, 0);
        }
        let faded = self.faded(raw.0 * self.shared.material_scale(&self.position) / 1024);
        let correction = self.corrections.get(self.frame().correction_slots);
        (Value(faded + correction), correction.abs())
    }

    /// A lead fades toward the draw as the fifty-move count runs. With few pieces there is little
    /// to prepare, so a small lead that this search has not advanced in many plies is a fortress.
    #[inline(always)]
    fn faded(&self, value: i32) -> i32 {
        let count = self.position.fifty_move_count().min(100) as i32;
        let value = value * (256 - count) / 256;
        let idle = count.min(self.ply as i32) - stagnation_plies();
        if idle <= 0 || !self.assumes().draws_as_in_chess {
            return value;
        }
        let sparseness = (14 - self.position.board().occupied().count() as i32).clamp(0, 8);
        let doubt = (idle * stagnation_slope()).min(stagnation_limit()) * sparseness / 8;
        value.signum() * (value.abs() - doubt).max(value.abs() / 8)
    }

    /// Tells the plies below of this node, and finds whether our position is improving.
    #[inline(always)]
    pub(super) fn open_frame(&mut self, node: &mut Node) {
        let earlier = self.frame_back(2).eval.or(self.frame_back(4).eval);
        node.improving = !node.in_check && earlier.is_none_or(|earlier| node.eval > earlier);
        let frame = self.frame();
        (frame.eval, frame.tt_pv) = ((!node.in_check).then_some(node.eval), node.tt_pv);
        self.frame_ahead(1).killer = None;
        self.frame_ahead(2).cutoffs = 0;
    }

    /// How much the opponent's move lost, by the static evaluations before and after it.
    #[inline(always)]
    pub(super) fn opponent_loss(&self, node: &Node) -> Option<i32> {
        let is_comparable = !node.in_check && node.excluded.is_none();
        self.frame_back(1).eval.filter(|_| is_comparable).map(|before| node.eval - -before)
    }

    /// Learns from the gap between search and evaluation, unless a capture explains it or the
    /// bound points the other way.
    #[inline(always)]
    pub(super) fn update_correction_history(&mut self, node: &Node) {
        let board = self.position.board();
        let informative =
            if node.best > node.eval { node.best_move.is_some() } else { node.best < node.beta };
        if informative && !node.in_check && !node.best_move.is_some_and(|mv| board.is_noisy(mv)) {
            let slots = self.frame().correction_slots;
            self.corrections.update(slots, (node.best - node.eval) * node.depth);
        }
    }
}
