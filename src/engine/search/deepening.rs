//! Iterative deepening: each search orders the moves for the next, and any can be the last.

use std::cmp::Reverse;

use super::frame::{Node, Role, Window};
use super::parameters::aspiration_window;
use super::picker::Picker;
use super::time::Progress;
use super::units::{Depth, MAX_PLY, Value};
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

/// A line of play from the root, and what it is worth.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub moves: Vec<Move>,
    pub value: Value,
    pub depth: Depth,
    pub deepest_ply: usize,
}

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Finds the best `count` lines, best first, and tells `listen` of them as they improve.
    pub(super) fn deepen(&mut self, count: usize, listen: &mut dyn FnMut(&[Line])) -> Line {
        let limits = self.shared.task.limits;
        let last = limits
            .depth
            .map_or(Depth::MAX, |depth| Depth(depth.clamp(1, Depth::MAX.0 as u32) as i32));
        let mut lines = vec![self.first_guess()];
        let mut stability = 0;
        while self.root_depth < last && !self.root_moves.is_empty() {
            self.root_depth = self.root_depth + 1;
            let (earlier_move, earlier_value) = (lines[0].moves[0], lines[0].value);
            self.iterate(&mut lines, count);
            self.poll();
            stability = if lines[0].moves[0] == earlier_move { stability + 1 } else { 0 };
            let is_finished = self.stopped
                || self.settles_mate_request(&mut lines)
                || self.has_done_enough(&lines[0], stability, earlier_value - lines[0].value);
            if is_finished || self.root_depth == last {
                break;
            }
            listen(&lines);
        }
        self.publish_nodes();
        listen(&lines);
        lines.swap_remove(0)
    }

    /// Something to play if the search is stopped at once.
    fn first_guess(&mut self) -> Line {
        let mut node = Node::new(Role::Principal, Window::FULL, Depth(0), self.position.in_check());
        let _ = self.consult_table(&mut node);
        let mut picker = Picker::all(node.table_move(), None);
        let mv = std::iter::from_fn(|| self.next_move(&mut picker));
        let allowed =
            mv.collect::<Vec<_>>().into_iter().find(|mv| self.shared.root_moves.contains(mv));
        let value =
            if allowed.is_some() { self.raw_evaluation() } else { self.value_without_moves(&node) };
        Line {
            moves: Vec::from_iter(allowed),
            value,
            depth: Depth(i32::from(allowed.is_some())),
            deepest_ply: 0,
        }
    }

    /// One iteration. Each further line is the best that starts with a move not yet used.
    fn iterate(&mut self, lines: &mut Vec<Line>, count: usize) {
        let (mut found, mut used) = (Vec::<Line>::new(), Vec::new());
        while found.len() < count && !self.root_moves.is_empty() && !self.stopped {
            let Some(line) = self.aspirate(lines.get(found.len())) else { break };
            used.extend(self.root_moves.extract_if(.., |(mv, _)| *mv == line.moves[0]));
            found.push(line);
        }
        self.root_moves.append(&mut used);
        found.sort_by_key(|line| Reverse(line.value));
        // A half-finished set of lines would mix two depths.
        if !found.is_empty() && found.len() >= lines.len() {
            *lines = found;
        }
    }

    /// Aspiration: the value is probably near the last one, and a narrow window searches faster.
    /// If the search is stopped, it gives only a line that was proved to be better.
    fn aspirate(&mut self, earlier: Option<&Line>) -> Option<Line> {
        let guess = earlier.map(|line| line.value).filter(|_| self.root_depth >= 4);
        let mut margin = aspiration_window() + guess.map_or(0, |guess| guess.0.abs() / 32);
        let mut window = guess
            .map_or(Window::FULL, |guess| Window { alpha: guess - margin, beta: guess + margin });
        let (mut depth, mut promising) = (self.root_depth, None);
        loop {
            window = Window {
                alpha: window.alpha.max(Window::FULL.alpha),
                beta: window.beta.min(Window::FULL.beta),
            };
            match self.search_root(window, depth) {
                // A move that was not reached may yet escape.
                Some(line) if self.stopped && line.value.is_loss() => return None,
                Some(line) if line.value < window.beta => return Some(line),
                Some(line) => {
                    window.beta = line.value + margin;
                    // The move is good already, and a shallower search will confirm that sooner.
                    depth = if line.value.is_decisive() {
                        depth
                    } else {
                        (depth - 1).max(self.root_depth - 3)
                    };
                    let is_news = earlier.is_none_or(|earlier| earlier.moves[0] != line.moves[0]);
                    promising = is_news.then(|| Line { value: line.value.unproven(), ..line });
                }
                None if self.stopped => {}
                None => {
                    window = Window {
                        alpha: window.alpha - 2 * margin,
                        beta: window.alpha.midway_to(window.beta) + 1,
                    };
                    (depth, promising) = (self.root_depth, None);
                }
            }
            if self.stopped {
                return promising;
            }
            margin += margin / 2;
        }
    }

    /// The best line that was searched to its end and beat alpha.
    fn search_root(&mut self, window: Window, depth: Depth) -> Option<Line> {
        (self.root_value, self.deepest_ply) = (None, 0);
        self.search(Role::Principal, window, depth);
        let (value, moves) = (self.root_value?, self.frame().line.clone());
        Some(Line { moves, value, depth: self.root_depth, deepest_ply: self.deepest_ply })
    }

    /// For `go mate`: whether the mate is found, or shown not to exist. The usual search finds
    /// most mates fastest; once it has had its chance, a search that prunes nothing decides.
    fn settles_mate_request(&mut self, lines: &mut Vec<Line>) -> bool {
        let Some(moves) = self.shared.task.limits.mate.filter(|_| self.timer.is_some()) else {
            return false;
        };
        let plies = (moves as usize).saturating_mul(2).clamp(2, MAX_PLY) - 1;
        let slowest = Value::mate_at(plies);
        if lines[0].value >= slowest {
            return true;
        }
        if self.root_depth < (2 * plies as i32 + 4).min(Depth::MAX.0) {
            return false;
        }
        self.exhaustive = true;
        if let Some(mate) =
            self.search_root(Window { alpha: slowest - 1, ..Window::FULL }, Depth(plies as i32))
        {
            *lines = vec![mate];
        }
        true
    }

    fn has_done_enough(&mut self, best: &Line, stability: u32, drop: i32) -> bool {
        let handicap_nodes = self.shared.handicap.map(|handicap| handicap.nodes);
        let soft_nodes = self.shared.task.limits.soft_nodes.into_iter().chain(handicap_nodes).min();
        let spent = self
            .root_moves
            .iter()
            .find(|(mv, _)| *mv == best.moves[0])
            .map_or(0, |&(_, nodes)| nodes);
        let effort = spent as f64 / self.nodes.max(1) as f64;
        let progress =
            Progress { effort, stability, drop, is_only_move: self.root_moves.len() == 1 };
        soft_nodes.is_some_and(|limit| self.nodes >= limit)
            || self.timer.as_mut().is_some_and(|timer| timer.has_thought_enough(&progress))
    }
}
