//! Iterative deepening: each search orders the moves for the next, and any can be the last.

use std::cmp::Reverse;

use super::frame::{Node, NodeType, Window};
use super::parameters::aspiration_window;
use super::picker::Picker;
use super::time::Progress;
use super::units::{Depth, MAX_PLY, Value};
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::formats::score::Bound;
use crate::rules::board::Move;
use crate::support::cpu::Target;

/// A principal variation: a line of best play from the root, and what it is worth.
#[derive(Clone, Debug)]
pub(crate) struct Pv {
    pub moves: Vec<Move>,
    pub value: Value,
    /// The mean of the values so far, in which each iteration weighs as much as all before it.
    pub(super) mean: Value,
    pub depth: Depth,
    pub selective_depth: usize,
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Finds the best `multi_pv` lines, best first, and tells `listen` of them as they improve.
    pub(super) fn deepen(&mut self, multi_pv: usize, listen: &mut dyn FnMut(&[Pv])) -> Pv {
        let limits = self.shared.task.limits;
        let last = limits
            .depth
            .map_or(Depth::MAX, |depth| Depth(depth.clamp(1, Depth::MAX.0 as u32) as i32));
        let mut pvs = vec![self.first_guess()];
        let (mut stability, mut proof_trees) = (0, None);
        self.root.wanted_lines = multi_pv;
        while self.root.depth < last && !self.root.moves.is_empty() {
            self.root.depth = self.root.depth + 1;
            let (earlier_move, earlier_value) = (pvs[0].moves[0], pvs[0].value);
            self.iterate(&mut pvs);
            self.poll();
            if let Some(mate) = self.prove_mate(&mut proof_trees, &pvs[0]) {
                adopt(&mut pvs, mate);
            }
            stability = if pvs[0].moves[0] == earlier_move { stability + 1 } else { 0 };
            let is_finished = self.stopped
                || self.answers_mate_request(&mut pvs)
                || self.has_done_enough(&pvs[0], stability, earlier_value - pvs[0].value);
            if is_finished || self.root.depth == last {
                break;
            }
            listen(&pvs);
        }
        self.publish_nodes();
        listen(&pvs);
        pvs.swap_remove(0)
    }

    /// Something to play if the search is stopped at once.
    fn first_guess(&mut self) -> Pv {
        let mut node = Node::new(NodeType::Pv, Window::FULL, Depth(0), self.position.in_check());
        self.probe_tt(&mut node);
        self.find_threats();
        let (mut picker, root_moves) =
            (Picker::all(node.tt_move, None), &self.shared.root_moves[0].moves);
        let mv =
            std::iter::from_fn(|| self.next_move(&mut picker)).find(|mv| root_moves.contains(mv));
        let value =
            if mv.is_some() { self.raw_evaluation() } else { self.value_without_moves(&node) };
        let depth = Depth(i32::from(mv.is_some()));
        Pv { moves: Vec::from_iter(mv), value, mean: value, depth, selective_depth: 0 }
    }

    /// One iteration. For MultiPV, each further line is the best that starts with an unused move.
    fn iterate(&mut self, pvs: &mut Vec<Pv>) {
        let (mut found, mut used) = (Vec::<Pv>::new(), Vec::new());
        let (shared, mut worse_tiers) = (self.shared, self.shared.root_moves[1..].iter());
        while found.len() < self.root.wanted_lines && !self.stopped {
            if self.root.moves.is_empty() {
                let Some(tier) = worse_tiers.next() else { break };
                self.root.moves.extend(tier.moves.iter().map(|&mv| (mv, 0)));
            }
            let earlier = pvs.iter().find(|pv| self.root.allows(pv.moves[0]));
            self.root.is_partial = !found.is_empty();
            let Some(pv) = self.aspiration_search(earlier) else { break };
            // Pruning can lose sight of a mate, but the mate still stands.
            let pv = match earlier {
                Some(mate) if mate.value.is_mate_win() && pv.value < mate.value => {
                    Pv { depth: pv.depth, ..mate.clone() }
                }
                _ => pv,
            };
            used.extend(self.root.moves.extract_if(.., |(mv, _)| *mv == pv.moves[0]));
            found.push(pv);
        }
        self.root.moves.append(&mut used);
        self.root.moves.retain(|&(mv, _)| shared.tier_of(mv) == 0);
        self.root.is_partial = false;
        found.sort_by_key(|pv| (shared.tier_of(pv.moves[0]), Reverse(pv.value)));
        // A half-finished set of lines would mix two depths.
        if !found.is_empty() && found.len() >= pvs.len() {
            *pvs = found;
        }
    }

    /// Aspiration windows: the value is probably near the last ones, and a narrow window searches
    /// faster. If the search is stopped, it gives only a line that was proved to be better.
    fn aspiration_search(&mut self, earlier: Option<&Pv>) -> Option<Pv> {
        self.root.first_move = earlier.map(|pv| pv.moves[0]);
        let guess = earlier.map(|pv| pv.mean).filter(|_| self.root.depth >= 4);
        let mut margin =
            aspiration_window() + self.thread % 8 + guess.map_or(0, |guess| guess.0.abs() / 32);
        let mut window = guess
            .map_or(Window::FULL, |guess| Window { alpha: guess - margin, beta: guess + margin });
        let (mut depth, mut promising) = (self.root.depth, None);
        loop {
            match self.search_root(window, depth) {
                // A move that was not reached may yet escape.
                Ok(pv) if self.stopped && pv.value.is_loss() => return None,
                Ok(pv) if pv.value < window.beta => return Some(pv.following(earlier)),
                Ok(pv) => {
                    self.tell_bound(Bound::Lower, &pv);
                    window.beta = pv.value + margin;
                    // The move is good already, and a shallower search will confirm that sooner.
                    if !pv.value.is_decisive() {
                        depth = (depth - 1).max(self.root.depth - 3);
                    }
                    self.root.first_move = Some(pv.moves[0]);
                    let is_news = earlier.is_none_or(|earlier| earlier.moves[0] != pv.moves[0]);
                    promising = is_news.then(|| Pv { value: pv.value.unproven(), ..pv });
                }
                Err(_) if self.stopped => {}
                Err(bound) => {
                    if let Some(pv) = earlier {
                        self.tell_bound(Bound::Upper, &Pv { value: bound, ..pv.clone() });
                    }
                    let beta = window.alpha.midway_to(window.beta) + 1;
                    window = Window { alpha: bound.min(window.alpha) - margin, beta };
                    (depth, promising) = (self.root.depth, None);
                }
            }
            if self.stopped {
                return promising;
            }
            margin += margin / 2;
        }
    }

    /// The best line that was searched to its end and beat alpha, or else the fail-low bound.
    fn search_root(&mut self, window: Window, depth: Depth) -> Result<Pv, Value> {
        (self.root.value, self.selective_depth) = (None, 0);
        let bound = self.search(NodeType::Pv, window.within_full(), depth);
        let (value, moves) = (self.root.value.ok_or(bound)?, self.frame().pv.clone());
        let (depth, selective_depth) = (self.root.depth, self.selective_depth);
        Ok(Pv { moves, value, mean: value, depth, selective_depth })
    }

    /// For `go mate`: whether the mate is found, or shown not to exist. The usual search finds
    /// most mates fastest; once it has had its chance, a search that prunes nothing decides.
    fn answers_mate_request(&mut self, pvs: &mut Vec<Pv>) -> bool {
        let Some(moves) = self.shared.task.limits.mate.filter(|_| self.timer.is_some()) else {
            return false;
        };
        let plies = (moves as usize).saturating_mul(2).clamp(2, MAX_PLY) - 1;
        let slowest = Value::mate_at(plies);
        if pvs[0].value >= slowest {
            return true;
        }
        if self.root.depth < (2 * plies as i32 + 4).min(Depth::MAX.0) {
            return false;
        }
        (self.exhaustive, self.root.first_move) = (true, None);
        let window = Window { alpha: slowest - 1, ..Window::FULL };
        if let Ok(mate) = self.search_root(window, Depth(plies as i32)) {
            *pvs = vec![mate];
        }
        true
    }

    /// In self-play the first iterations are often the last, and the histories know too little to prune
    /// by. Looking at every reply to the best move steadies the scores, and the next search finds
    /// those evaluations in the TT.
    #[inline(always)]
    pub(super) fn spares_pv(&self) -> bool {
        self.root.depth <= 3 && self.is_teaching()
    }

    #[inline(always)]
    fn is_teaching(&self) -> bool {
        self.shared.task.limits.soft_nodes.is_some() && self.assumes().evaluation_sees_threats
    }

    fn has_done_enough(&mut self, best: &Pv, stability: u32, drop: i32) -> bool {
        let handicap_nodes = self.shared.handicap.map(|handicap| handicap.nodes);
        let soft_nodes = self.shared.task.limits.soft_nodes.into_iter().chain(handicap_nodes).min();
        let progress = Progress {
            effort: self.root.nodes_of(best.moves[0]) as f64 / self.root.nodes().max(1) as f64,
            stability,
            drop,
            drop_since_last_move: self.shared.tables.last_value.map_or(0, |last| last - best.value),
            // A few iterations give the forced move a score and a reply to ponder on.
            is_forced: self.root.moves.len() == 1 && self.root.depth >= 4,
        };
        let has_seen_replies = self.root.depth >= 2 || !self.is_teaching();
        soft_nodes.is_some_and(|limit| self.nodes >= limit && has_seen_replies)
            || self.timer.as_mut().is_some_and(|timer| timer.has_thought_enough(&progress))
    }
}

/// Puts a mate first. If it is the root that is mated, other lines must find that out for themselves.
fn adopt(pvs: &mut Vec<Pv>, mate: Pv) {
    if mate.value.is_win() || pvs.len() == 1 {
        let replaced = pvs.iter().position(|pv| pv.moves[0] == mate.moves[0]);
        pvs.remove(replaced.unwrap_or(pvs.len() - 1));
        pvs.insert(0, mate);
    }
}

impl Pv {
    fn following(self, earlier: Option<&Self>) -> Self {
        let earlier = earlier.filter(|pv| !pv.value.is_decisive() && !self.value.is_decisive());
        Self { mean: earlier.map_or(self.value, |pv| pv.mean.midway_to(self.value)), ..self }
    }
}
