//! Alpha-beta search of one position.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Candidate, Node, Role, Window};
use super::parameters::deeper_margin;
use super::picker::Picker;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// The value of the current position if that is inside the window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn search(&mut self, role: Role, window: Window, depth: Depth) -> Value {
        if depth <= 0 {
            self.quiescence(role, window)
        } else {
            self.search_without(None, role, window, depth)
        }
    }

    #[inline(always)]
    pub(super) fn search_without(
        &mut self,
        excluded: Option<Move>,
        role: Role,
        window: Window,
        depth: Depth,
    ) -> Value {
        self.target.run(
            #[inline(always)]
            || {
                let mut node = Node::new(role, window, depth, self.position.in_check());
                node.excluded = excluded;
                let (Break(value) | Continue(value)) = self.visit(&mut node);
                value
            },
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &mut Node) -> Verdict<Value> {
        self.arrive(node)?;
        self.prune_by_mate_distance(node)?;
        self.consult_table(node)?;
        self.consult_tablebase(node)?;
        self.prefetch_after(Move::NULL);
        self.evaluate(node);
        self.note_trend(node);

        if self.may_prune_position(node) {
            self.reverse_futility(node)?;
            self.razor(node)?;
            self.null_move(node)?;
            self.probcut(node)?;
        }
        self.reduce_without_table_move(node);

        self.search_moves(node)?;
        if node.moves_seen == 0 {
            return Break(self.value_without_moves(node));
        }
        self.learn(node);
        Continue(node.best)
    }

    #[inline(always)]
    fn search_moves(&mut self, node: &mut Node) -> Verdict {
        let mut picker = Picker::all(node.table_move(), self.frame().killer);
        node.table_move_is_noisy =
            node.table_move().is_some_and(|mv| self.position.board().is_noisy(mv));
        self.next_frame().killer = None;
        self.frame().failures.clear();
        while let Some(mv) = self.next_move(&mut picker) {
            if Some(mv) == node.excluded || (self.ply == 0 && !self.is_root_move(mv)) {
                continue;
            }
            node.moves_seen += 1;
            let candidate = self.candidate(mv);
            if self.may_prune_moves(node) {
                picker.skip_quiet |= self.quiet_moves_are_hopeless(node, candidate);
                if (picker.skip_quiet && !candidate.is_noisy) || self.is_bad_move(node, candidate) {
                    continue;
                }
            }
            let depth = node.depth - 1 + self.singular_extension(node, mv)?;

            let nodes_before = self.nodes;
            let undo = self.make(mv);
            let value = self.search_reply(node, candidate, depth);
            self.unmake(mv, undo);
            if self.stopped {
                return Break(Value::DRAW);
            }
            if self.ply == 0 {
                self.note_root_move(node, mv, value, self.nodes - nodes_before);
            }
            if self.accept(node, mv, value) {
                break;
            }
            if node.best_move != Some(mv) {
                self.frame().failures.push(mv);
            }
        }
        Continue(())
    }

    /// Principal variation search. The first move is probably best, so the others only have to be
    /// proved worse, which a null window does cheaply. One that resists is searched again.
    #[inline(always)]
    fn search_reply(&mut self, node: &Node, candidate: Candidate, mut depth: Depth) -> Value {
        let null_window = Window::at_least(-node.alpha);
        let mut value = Value::INFINITE;
        if let Some(reduced) = self.late_move_depth(node, candidate, depth) {
            value = -self.search(Role::Cut, null_window, reduced);
            // A move that beats the rest by far deserves a longer look, and a narrow one a shorter.
            depth = depth + i32::from(value > node.best + deeper_margin())
                - i32::from(value - node.best < depth.0);
            if value > node.alpha && depth > reduced {
                value = -self.search(node.role.reply(), null_window, depth);
            }
        } else if node.moves_seen > 1 || !node.is_principal() {
            value = -self.search(node.role.reply(), null_window, depth);
        }
        if node.is_principal() && value > node.alpha {
            value = -self.search(Role::Principal, node.window().flipped(), depth);
        }
        value
    }

    /// Takes in a move's value, and says whether it is so good that the opponent avoids this line.
    #[inline(always)]
    pub(super) fn accept(&mut self, node: &mut Node, mv: Move, value: Value) -> bool {
        node.best = node.best.max(value);
        if value > node.alpha {
            node.best_move = Some(mv);
            node.alpha = value;
            if node.is_principal() {
                self.extend_line(mv);
            }
        }
        value >= node.beta
    }

    #[inline(always)]
    fn candidate(&self, mv: Move) -> Candidate {
        let board = self.position.board();
        let is_noisy = board.is_noisy(mv);
        let history = if is_noisy {
            self.history.noisy(board, mv)
        } else {
            self.history.quiet(board, self.us(), mv, self.recent())
        };
        Candidate { mv, is_noisy, history }
    }

    #[inline(always)]
    pub(super) fn value_without_moves(&self, node: &Node) -> Value {
        match (node.excluded, node.in_check) {
            (Some(_), _) => node.alpha,
            (None, true) => -Value::mate_at(self.ply),
            (None, false) => Value::DRAW,
        }
    }

    fn is_root_move(&self, mv: Move) -> bool {
        self.root_moves.iter().any(|&(allowed, _)| allowed == mv)
    }

    fn note_root_move(&mut self, node: &Node, mv: Move, value: Value, nodes: u64) {
        if let Some((_, spent)) = self.root_moves.iter_mut().find(|(allowed, _)| *allowed == mv) {
            *spent += nodes;
        }
        if value > node.alpha {
            self.root_value = Some(value);
        }
    }
}
