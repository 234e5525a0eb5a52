//! Alpha-beta search of one position.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Candidate, Node, NodeType, Window};
use super::parameters::{deeper_margin, shallower_margin};
use super::picker::Picker;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// The value of the current position if that is inside the window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn search(&mut self, kind: NodeType, window: Window, depth: Depth) -> Value {
        if depth <= 0 {
            self.quiescence(kind, window, Depth::QUIESCENCE)
        } else {
            self.search_without(None, kind, window, depth)
        }
    }

    #[inline(always)]
    pub(super) fn search_without(
        &mut self,
        excluded: Option<Move>,
        kind: NodeType,
        window: Window,
        depth: Depth,
    ) -> Value {
        self.target.run(
            #[inline(always)]
            || {
                let mut node = Node::new(kind, window, depth, self.is_forced(depth));
                node.excluded = excluded;
                let (Break(value) | Continue(value)) = self.visit(&mut node);
                value
            },
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &mut Node) -> Verdict<Value> {
        self.enter(node)?;
        self.upcoming_repetition(node)?;
        self.mate_distance_pruning(node)?;
        self.probe_tt(node);
        self.tt_cutoff(node)?;
        self.probe_tablebase(node)?;

        self.prefetch_null_move(node);
        self.evaluate(node);
        self.open_frame(node);
        self.reward_by_evaluation(node);
        self.hindsight(node);

        if self.may_prune_node(node) {
            self.reverse_futility_pruning(node)?;
            self.razoring(node)?;
            self.null_move_pruning(node)?;
            self.probcut(node)?;
        }
        self.tt_probcut(node)?;
        self.internal_iterative_reduction(node);

        self.search_moves(node)?;
        if node.move_count == 0 {
            return Break(self.value_without_moves(node));
        }
        self.conclude(node);
        Continue(node.best)
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &mut Node) -> Verdict {
        let mut picker = Picker::all(node.tt_move, self.frame().killer);
        node.tt_move_is_noisy = node.tt_move.is_some_and(|mv| self.position.board().is_noisy(mv));
        self.find_threats();
        self.frame().failures.clear();
        while let Some(mv) = self.next_move(&mut picker) {
            if Some(mv) == node.excluded || (self.ply == 0 && !self.root.allows(mv)) {
                continue;
            }
            node.move_count += 1;
            if self.ply == 0 {
                self.tell_move(mv, node.move_count);
            }
            let candidate = self.candidate(mv);
            if self.may_prune_moves(node) && self.prunes(node, candidate, &mut picker) {
                continue;
            }
            let depth = node.depth - 1 + self.extension(node, mv)?;
            let value = self.search_move(node, candidate, depth)?;
            if self.accept(node, mv, value) {
                self.frame().cutoffs += 1;
                break;
            }
            if node.best_move != Some(mv) {
                self.frame().failures.push(mv);
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn search_move(&mut self, node: &Node, candidate: Candidate, depth: Depth) -> Verdict<Value> {
        let nodes_before = self.nodes;
        self.frame().move_count = node.move_count;
        let undo = self.make(candidate.mv);
        let value = self.principal_variation_search(node, candidate, depth);
        self.unmake(candidate.mv, undo);
        if self.stopped {
            return Break(Value::DRAW);
        }
        if self.ply == 0 {
            self.root.record(candidate.mv, self.nodes - nodes_before);
            self.root.value = Some(value).filter(|&value| value > node.alpha).or(self.root.value);
        }
        Continue(value)
    }

    /// The first move is probably best, so the others only have to be proved worse, which a null
    /// window does cheaply. One that resists is searched again. It is called with the move made.
    #[inline(always)]
    fn principal_variation_search(
        &mut self,
        node: &Node,
        candidate: Candidate,
        mut depth: Depth,
    ) -> Value {
        let null_window = Window::at_least(-node.alpha);
        let mut value = Value::INFINITE;
        if let Some(reduced) = self.late_move_reduction(node, candidate, depth) {
            self.parent_frame().reduction = depth.0 - reduced.0;
            value = -self.search(NodeType::Cut, null_window, reduced);
            self.parent_frame().reduction = 0;
            // A move that beats the rest by far deserves a longer look, and a narrow one a shorter.
            let lead = value - node.best;
            depth = depth + i32::from(lead > deeper_margin())
                - i32::from(lead < shallower_margin() + depth.0);
            if value > node.alpha && depth > reduced {
                value = -self.search(node.kind.child(), null_window, depth);
                self.reward_re_search(node, candidate, value > node.alpha);
            }
        } else if node.move_count > 1 || !node.is_pv() {
            value = -self.search(node.kind.child(), null_window, depth);
        }
        if node.is_pv() && value > node.alpha {
            // Quiescence would lose the rest of a PV that an earlier search has found.
            let is_known = node.tt_move == Some(candidate.mv)
                && node.tt_entry.is_some_and(|entry| entry.depth > 1);
            let depth = depth.max(Depth(i32::from(is_known)));
            value = -self.search(NodeType::Pv, node.window().flipped(), depth);
        }
        value
    }

    /// Takes in a move's value, and says whether it is a beta cutoff.
    #[inline(always)]
    pub(super) fn accept(&mut self, node: &mut Node, mv: Move, value: Value) -> bool {
        node.best = node.best.max(value);
        if value > node.alpha {
            (node.best_move, node.alpha) = (Some(mv), value);
            node.alpha_raises += 1;
            if node.is_pv() {
                self.update_pv(mv);
            }
        }
        value >= node.beta
    }

    /// Records a finished search.
    #[inline(always)]
    fn conclude(&mut self, node: &mut Node) {
        self.update_histories(node);
        // With a move left out, the result is not the position's own.
        if node.excluded.is_some() || (self.ply == 0 && self.root.is_partial) {
            return;
        }
        // A shallow search overshoots, so its surplus over beta is only partly believed.
        if node.best > node.beta && !node.best.is_decisive() && !node.beta.is_decisive() {
            node.best = node.best - (node.best - node.beta) / (node.depth.0 + 1);
        }
        // If we have no good move, the one that led here may become part of the PV.
        node.tt_pv |= node.best_move.is_none() && self.frame_back(1).tt_pv;
        self.store(node, node.depth);
        self.update_correction_history(node);
    }

    #[inline(always)]
    fn candidate(&self, mv: Move) -> Candidate {
        let (board, frame) = (self.position.board(), self.frame_back(0));
        let is_noisy = board.is_noisy(mv);
        let history = if is_noisy {
            self.history.capture(&self.position, mv)
        } else {
            let rows = self.history.rows(&frame.context);
            rows.of_piece(self.position.moved_piece(mv), mv.from()).total(mv.to())
        };
        Candidate { mv, is_noisy, gives_check: self.gives_check(mv), history }
    }

    #[inline(always)]
    pub(super) fn value_without_moves(&self, node: &Node) -> Value {
        match node.excluded {
            Some(_) => node.alpha,
            None => Value::of_game(self.position.end_without_moves().value, self.ply),
        }
    }

    /// Whether the side to move is in check. A variant's forced capture is treated alike, since it
    /// too makes the evaluation meaningless, but not so far into quiescence that the tree explodes.
    #[inline(always)]
    pub(super) fn is_forced(&self, depth: Depth) -> bool {
        self.frame_back(0).in_check || (depth > -6 && self.position.must_capture())
    }
}
