//! What the history heuristics learn from each search.

use super::frame::{Candidate, Node, Played};
use super::history::{PieceTo, scaled};
use super::parameters::*;
use super::units::Depth;
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    #[inline(always)]
    pub(super) fn update_histories(&mut self, node: &Node) {
        match node.best_move {
            Some(mv) if node.best >= node.beta => self.reward_best_move(node, mv),
            Some(_) => {}
            None => self.reward_countermove(node),
        }
    }

    /// A move that refutes one position often refutes its neighbours. The later it came, the more
    /// it was underrated.
    #[inline(always)]
    fn reward_best_move(&mut self, node: &Node, best: Move) {
        // A cutoff that the evaluation did not foresee says more.
        let depth = node.depth + i32::from(!node.in_check && node.eval < node.beta);
        let is_quiet = !self.position.board().is_noisy(best);
        let share = if is_quiet {
            self.frame().killer = Some(best);
            1024 + late_cutoff_bonus() * self.frame().failures.len().min(10) as i32
        } else {
            capture_bonus_share()
        };
        self.update(best, scaled(bonus(depth), share));
        self.penalise_failures(penalty(depth), is_quiet);
    }

    /// Those tried before the best move were tried too early, and the first were the most overrated.
    #[inline(always)]
    fn penalise_failures(&mut self, mut penalty: i32, includes_quiets: bool) {
        for index in 0..self.frame().failures.len() {
            let mv = self.frame().failures[index];
            if includes_quiets || self.position.board().is_noisy(mv) {
                self.update(mv, -penalty);
                penalty -= scaled(penalty, history_penalty_decay());
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, mv: Move, bonus: i32) {
        let (context, board) = (self.frame_back(0).context, self.position.board());
        if board.is_noisy(mv) {
            self.history.update_capture(&self.position, mv, bonus);
        } else {
            self.history.update_quiet(&context, mv, PieceTo::of(&self.position, mv), bonus);
        }
    }

    /// A TT cutoff counts for its quiet move as the search would have.
    #[inline(always)]
    pub(super) fn reward_tt_move(&mut self, node: &Node) {
        let Some(mv) = node.tt_move else { return };
        if self.is_legal(mv) && !self.position.board().is_noisy(mv) {
            self.find_threats();
            self.update(mv, scaled(bonus(node.depth), tt_move_share()));
        }
    }

    /// The opponent tried its quiet move early, though the TT already held the refutation.
    #[inline(always)]
    pub(super) fn penalise_refuted_move(&mut self) {
        let parent = self.frame_back(1);
        if parent.played.is_quiet && parent.move_count <= 3 {
            let (context, piece_to) = (parent.context, parent.played.piece_to);
            self.history.update_continuation(&context, piece_to, -refuted_move_penalty());
        }
    }

    /// We have no good reply, so the opponent's quiet move was a good one. The further the search
    /// fell below the evaluation, and the later the move came, the more it says.
    #[inline(always)]
    fn reward_countermove(&mut self, node: &Node) {
        let parent = self.frame_back(1);
        let Played { mv, piece_to, is_quiet } = parent.played;
        if is_quiet && node.excluded.is_none() {
            let weight = 1
                + i32::from(!node.in_check && node.best + 100 <= node.eval)
                + i32::from(parent.move_count > 8);
            let (context, share) = (parent.context, weight * countermove_share());
            self.history.update_quiet(&context, mv, piece_to, scaled(bonus(node.depth), share));
        }
    }

    /// The evaluation's verdict on the opponent's quiet move comes free, long before any cutoff.
    #[inline(always)]
    pub(super) fn reward_by_evaluation(&mut self, node: &Node) {
        let parent = self.frame_back(1);
        if let Some(loss) = self.opponent_loss(node).filter(|_| parent.played.is_quiet) {
            let (context, mv) = (parent.context, parent.played.mv);
            let bonus = (-evaluation_history_slope() * loss).clamp(-1200, 1200);
            self.history.update_butterfly(&context, mv, bonus + evaluation_history_offset());
        }
    }

    /// A reduced move that holds up at full depth should have come earlier. The move is still made.
    #[inline(always)]
    pub(super) fn reward_re_search(&mut self, node: &Node, candidate: Candidate, holds: bool) {
        if !candidate.is_noisy {
            let parent = self.frame_back(1);
            let (context, piece_to) = (parent.context, parent.played.piece_to);
            let bonus = if holds { bonus(node.depth) } else { -penalty(node.depth) };
            self.history.update_continuation(&context, piece_to, scaled(bonus, re_search_share()));
        }
    }
}

#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (history_bonus_slope() * (depth - 1) + 70).min(history_bonus_limit())
}

#[inline(always)]
fn penalty(depth: Depth) -> i32 {
    (history_penalty_slope() * (depth - 1) + 190).min(history_penalty_limit())
}
