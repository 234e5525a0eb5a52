//! What is known of a position before its moves are searched, and what is remembered afterwards.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::frame::Node;
use super::history::Arrival;
use super::parameters::{history_bonus, history_bonus_limit};
use super::shared::Shared;
use super::table::{Bound, Entry};
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::{Evaluate, WON};
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// A search at least as deep has answered this question before. That is not taken on the best
    /// line, which must be whole, nor near the fifty-move limit, which keys know nothing of.
    #[inline(always)]
    pub(super) fn consult_table(&mut self, node: &mut Node) -> Verdict {
        if node.excluded.is_some() {
            return Continue(());
        }
        node.stored = self.table.probe(self.table_key(), self.ply);
        match node.stored {
            Some(entry)
                if !node.is_principal()
                    && entry.depth >= node.depth
                    && entry.settles(node.beta)
                    && self.position.halfmove_clock() < 90 =>
            {
                Break(entry.value)
            }
            _ => Continue(()),
        }
    }

    /// The tables assume a fresh fifty-move count, so they are asked straight after it is reset.
    #[inline(always)]
    pub(super) fn consult_tablebase(&self, node: &Node) -> Verdict {
        let Shared { tablebase, probe_reach, tablebase_hits, .. } = self.shared;
        let pieces = self.position.board().occupied().count();
        let is_worthwhile = pieces < *probe_reach
            || (pieces == *probe_reach && node.depth >= tablebase.least_depth);
        if !is_worthwhile
            || self.position.halfmove_clock() > 0
            || self.ply == 0
            || node.excluded.is_some()
        {
            return Continue(());
        }
        let Some(wdl) = self.position.as_chess().and_then(|chess| tablebase.wdl(chess)) else {
            return Continue(());
        };
        tablebase_hits.fetch_add(1, Relaxed);
        let (value, depth) = (Value::of_result(wdl, self.ply), node.depth + 6);
        let entry =
            Entry { mv: None, value, eval: None, depth, bound: Bound::Exact, was_principal: false };
        self.table.store(self.table_key(), self.ply, entry);
        Break(value)
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        if node.in_check {
            return;
        }
        let raw = node.stored.and_then(|entry| entry.eval).unwrap_or_else(
            #[inline(always)]
            || self.raw_evaluation(),
        );
        node.raw_eval = Some(raw);
        node.eval = self.corrected(raw);
        node.estimate = match node.stored {
            Some(entry) if entry.settles(node.eval) && !entry.value.is_decisive() => entry.value,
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

    /// An advantage fades as the fifty-move limit nears, and the evaluation tends to repeat the
    /// errors that it made in similar positions. Either change would drown the small steps that
    /// lead to mating a bare king.
    #[inline(always)]
    fn corrected(&self, raw: Value) -> Value {
        if raw.0.abs() >= WON {
            return raw;
        }
        let faded = raw.0 * (256 - self.position.halfmove_clock().min(100) as i32) / 256;
        Value(faded + self.history.correction(self.position.board(), self.us())).unproven()
    }

    #[inline(always)]
    pub(super) fn note_trend(&mut self, node: &mut Node) {
        let earlier = self.frame_back(2).eval.or(self.frame_back(4).eval);
        node.improving = !node.in_check && earlier.is_none_or(|earlier| node.eval > earlier);
        self.frame().eval = (!node.in_check).then_some(node.eval);
    }

    /// Records a finished search.
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node) {
        match node.best_move {
            Some(mv) if node.best >= node.beta => self.reward_refutation(node, mv),
            Some(_) => {}
            None => self.reward_last_move(node),
        }
        // With a move left out, the result is not the position's own.
        if node.excluded.is_none() {
            self.store(node, node.depth);
            self.correct_evaluation(node);
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, depth: Depth) {
        let bound = match node.best_move {
            _ if node.best >= node.beta => Bound::Lower,
            Some(_) if depth > 0 => Bound::Exact,
            _ => Bound::Upper,
        };
        let (mv, value, eval) = (node.best_move, node.best, node.raw_eval);
        let entry = Entry { mv, value, eval, depth, bound, was_principal: node.was_principal() };
        self.table.store(self.table_key(), self.ply, entry);
    }

    /// A move that refutes one position often refutes its neighbours, and those tried before it
    /// were tried too early.
    #[inline(always)]
    fn reward_refutation(&mut self, node: &Node, best: Move) {
        let bonus = bonus(node.depth);
        let is_quiet = !self.position.board().is_noisy(best);
        if is_quiet {
            self.frame().killer = Some(best);
        }
        self.reward(best, bonus);
        for index in 0..self.frame().failures.len() {
            let mv = self.frame().failures[index];
            if is_quiet || self.position.board().is_noisy(mv) {
                self.reward(mv, -bonus);
            }
        }
    }

    #[inline(always)]
    fn reward(&mut self, mv: Move, bonus: i32) {
        let (board, us, recent) = (self.position.board(), self.us(), self.recent());
        if board.is_noisy(mv) {
            self.history.reward_noisy(board, mv, bonus);
        } else {
            self.history.reward_quiet(us, mv, Arrival::of(board, mv), recent, bonus);
        }
    }

    /// If we have no good reply, the opponent's quiet move was a good one.
    #[inline(always)]
    fn reward_last_move(&mut self, node: &Node) {
        let last = self.frame_back(1);
        if let Some((mv, true)) = last.played.filter(|_| node.excluded.is_none()) {
            let recent =
                [self.frame_back(2).arrival, self.frame_back(3).arrival, Arrival::default()];
            self.history.reward_quiet(!self.us(), mv, last.arrival, recent, bonus(node.depth) / 2);
        }
    }

    /// Learns from the gap between search and evaluation, unless a capture explains it or the
    /// bound points the other way.
    #[inline(always)]
    fn correct_evaluation(&mut self, node: &Node) {
        let board = self.position.board();
        let informative =
            if node.best > node.eval { node.best_move.is_some() } else { node.best < node.beta };
        if informative && !node.in_check && !node.best_move.is_some_and(|mv| board.is_noisy(mv)) {
            self.history.correct(board, self.us(), (node.best - node.eval) * node.depth);
        }
    }
}

#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (history_bonus() * depth - history_bonus() / 2).min(history_bonus_limit())
}
