//! What a search tells of itself: its lines as users see them, and news from within an iteration.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::deepening::Pv;
use super::report::Report;
use super::shared::{Interim, Shared};
use super::units::Value;
use super::worker::Worker;
use crate::engine::eval::{Evaluate, KNOWN_WIN, is_proven_draw};
use crate::formats::score::{Bound, Score};
use crate::rules::board::Move;
use crate::rules::position::Position;
use crate::rules::variant::with_rules;
use crate::support::cpu::Target;

impl Shared<'_> {
    pub(in crate::engine) fn report(&self, rank: usize, pv: &Pv) -> Report {
        let (score, wdl) = self.judge(pv);
        Report {
            rank,
            line: pv.moves.clone(),
            score,
            wdl,
            depth: pv.depth.0 as u32,
            selective_depth: pv.selective_depth.max(pv.moves.len()) as u32,
            nodes: self.counters.nodes.load(Relaxed),
            elapsed: self.started.elapsed(),
            hash_full: self.tables.tt.fullness(),
            tablebase_hits: self.counters.tablebase_hits.load(Relaxed),
        }
    }

    /// A line's score, and its chances. Those of a proven result are certain.
    fn judge(&self, pv: &Pv) -> (Score, [u32; 3]) {
        let root = self.task.position;
        let known = pv.moves.first().and_then(|&mv| self.root_moves[self.tier_of(mv)].result);
        let value = known
            .filter(|_| pv.value.mate_in_moves().is_none())
            .map_or(pv.value, |wdl| Value::of_result(wdl, 0));
        if let Some(score) = value.proven_score() {
            return (score, if value.is_win() { [1000, 0, 0] } else { [0, 0, 1000] });
        }
        // The model describes the evaluator's own scores.
        let scale = with_rules!(root, root => self.material_scale(root));
        let raw = if value.0.abs() < KNOWN_WIN { value.0 * 1024 / scale } else { value.0 };
        let pieces = root.board().occupied().count();
        let is_drawn = known.is_some()
            || raw == 0 && (pv.moves.is_empty() || with_rules!(root, root => is_proven_draw(root)));
        let wdl = if is_drawn { [0, 1000, 0] } else { self.model.per_mille(raw, pieces) };
        (Score::estimate(self.model.centipawns(raw, pieces)), wdl)
    }
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// It is called at the root only.
    #[cold]
    pub(super) fn tell_move(&self, mv: Move, number: i32) {
        self.tell(|| Interim::Move { mv, number: number as u32, depth: self.root.depth.0 as u32 });
    }

    /// Clients that show several lines would take a bound for one of them.
    pub(super) fn tell_bound(&mut self, bound: Bound, pv: &Pv) {
        if self.root.wanted_lines == 1 && !self.stopped && self.is_watched() {
            self.publish_nodes();
            let pv = Pv { value: pv.value.unproven(), depth: self.root.depth, ..pv.clone() };
            self.tell(|| Interim::Bound(bound, self.shared.report(1, &pv)));
        }
    }

    fn tell(&self, news: impl FnOnce() -> Interim) {
        if let Some((_, listen)) = self.shared.task.watcher.filter(|_| self.is_watched()) {
            listen(news());
        }
    }

    fn is_watched(&self) -> bool {
        let is_due = |(delay, _): (Duration, _)| self.shared.started.elapsed() >= delay;
        self.timer.is_some() && self.shared.task.watcher.is_some_and(is_due)
    }
}
