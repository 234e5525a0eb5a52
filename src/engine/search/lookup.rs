//! A node's dealings with the transposition table (TT) and the tablebases.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::frame::Node;
use super::shared::Shared;
use super::transposition::{Bound, Entry};
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::{Move, zobrist};
use crate::rules::position::Position;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// An exhaustive search must not trust pruned results, so it has keys of its own.
    #[inline(always)]
    pub(super) fn tt_key(&self) -> u64 {
        let key = tt_key_of(&self.position);
        if self.exhaustive { !key } else { key }
    }

    /// Memory is slow, so the TT entry after a move is asked for as soon as the move is a
    /// candidate. The key is right for plain moves, which is enough.
    #[inline(always)]
    pub(super) fn prefetch_after(&self, mv: Move) {
        self.tt.prefetch(self.key_after(mv) ^ fifty_move_key(self.clock_after(mv)));
    }

    #[inline(always)]
    pub(super) fn probe_tt(&mut self, node: &mut Node) {
        // A singular search asks another question, so it takes nothing but the node's status.
        if node.excluded.is_some() {
            node.tt_pv = self.frame().tt_pv;
            return;
        }
        node.tt_entry = self.tt.probe(self.tt_key(), self.ply);
        if let Some(entry) = &mut node.tt_entry {
            node.tt_move = entry.mv;
            node.tt_pv |= entry.pv;
            // The fifty-move rule may come before this mate does.
            let plies_left = 100 - self.position.fifty_move_count() as i32;
            if entry.value.plies_to_mate().is_some_and(|end| end - self.ply as i32 > plies_left) {
                entry.bound = Bound::None;
            }
        }
        if self.ply == 0 {
            node.tt_move = self.root.first_move.or(node.tt_move);
        }
    }

    /// A search at least as deep has answered this question before. That is not taken on the PV,
    /// which must be whole. A shallow answer that the node's type did not expect is cheap to check.
    #[inline(always)]
    pub(super) fn tt_cutoff(&mut self, node: &Node) -> Verdict {
        let Some(entry) = node.tt_entry else { return Continue(()) };
        let fails_high = entry.value >= node.beta;
        let is_trusted = node.depth <= 0 || node.depth > 5 || node.is_cut() == fails_high;
        // A lower bound rests on a single move, so it needs a ply more.
        let needed = node.depth + i32::from(fails_high && node.depth > 0);
        if node.is_pv() || entry.depth < needed || !entry.proves(node.beta) || !is_trusted {
            return Continue(());
        }
        if fails_high && node.depth > 0 {
            self.reward_tt_move(node);
            self.penalise_refuted_move();
        }
        Break(entry.value)
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, depth: Depth) {
        let bound = match node.best_move {
            _ if node.best >= node.beta => Bound::Lower,
            Some(_) if depth > 0 => Bound::Exact,
            _ => Bound::Upper,
        };
        let (mv, value, eval) = (node.best_move, node.best, node.raw_eval);
        let entry = Entry { mv, value, eval, depth, bound, pv: node.tt_pv };
        self.tt.store(self.tt_key(), self.ply, entry);
    }

    /// The tables assume a fresh fifty-move count, so they are asked straight after it is reset.
    #[inline(always)]
    pub(super) fn probe_tablebase(&self, node: &Node) -> Verdict {
        let Shared { tablebase, probe_limit, counters, .. } = self.shared;
        let pieces = self.position.board().occupied().count();
        let is_worthwhile = pieces < *probe_limit
            || (pieces == *probe_limit && node.depth >= tablebase.least_depth);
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
        counters.tablebase_hits.fetch_add(1, Relaxed);
        let (value, depth) = (Value::of_result(wdl, self.ply), node.depth + 6);
        let entry = Entry { mv: None, value, eval: None, depth, bound: Bound::Exact, pv: false };
        self.tt.store(self.tt_key(), self.ply, entry);
        Break(value)
    }
}

#[inline(always)]
pub(super) fn tt_key_of(position: &impl Position) -> u64 {
    position.key() ^ fifty_move_key(position.fifty_move_count())
}

/// A position is worth less as the fifty-move limit nears, so its entries are kept apart: at first
/// not at all, then by eight plies, and at the end by each ply.
#[inline(always)]
fn fifty_move_key(halfmove_clock: u32) -> u64 {
    match halfmove_clock {
        ..16 => 0,
        16..88 => zobrist::scramble(u64::MAX - u64::from(halfmove_clock / 8)),
        _ => zobrist::scramble(u64::MAX - u64::from(halfmove_clock)),
    }
}
