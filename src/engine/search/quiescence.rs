//! Past the horizon: captures are played out, so that only quiet positions are evaluated.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Node, Role, Window};
use super::parameters::quiescence_futility_margin;
use super::picker::Picker;
use super::units::{Depth, Value};
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    #[inline(always)]
    pub(super) fn quiescence(&mut self, role: Role, window: Window) -> Value {
        self.target.run(
            #[inline(always)]
            || {
                let mut node = Node::new(role, window, Depth::QUIESCENCE, self.position.in_check());
                let (Break(value) | Continue(value)) = self.settle(&mut node);
                value
            },
        )
    }

    #[inline(always)]
    fn settle(&mut self, node: &mut Node) -> Verdict<Value> {
        self.arrive(node)?;
        self.consult_table(node)?;
        self.evaluate(node);
        // Standing pat: nobody is forced to capture. In check that choice does not exist.
        if !node.in_check {
            node.best = node.estimate;
            node.alpha = node.alpha.max(node.best);
        }
        if node.best < node.beta {
            self.search_captures(node)?;
        }
        if node.in_check && node.moves_seen == 0 {
            return Break(self.value_without_moves(node));
        }
        self.store(node, Depth::QUIESCENCE);
        Continue(node.best)
    }

    #[inline(always)]
    fn search_captures(&mut self, node: &mut Node) -> Verdict {
        let mut picker = if node.in_check {
            Picker::all(node.table_move(), None)
        } else {
            Picker::winning(node.table_move(), -30)
        };
        while let Some(mv) = self.next_move(&mut picker) {
            node.moves_seen += 1;
            if !node.in_check && self.is_futile_capture(node, mv) {
                continue;
            }
            let undo = self.make(mv);
            let value = -self.quiescence(node.role, node.window().flipped());
            self.unmake(mv, undo);
            if self.stopped {
                return Break(Value::DRAW);
            }
            if self.accept(node, mv, value) {
                break;
            }
            // One escape shows that the check is not mate.
            picker.skip_quiet = !node.best.is_loss();
        }
        Continue(())
    }

    /// An even trade does not close a wide gap to alpha, and the third-best capture seldom does.
    #[inline(always)]
    fn is_futile_capture(&self, node: &Node, mv: Move) -> bool {
        let recaptures = self.frame_back(1).played.is_some_and(|(last, _)| last.to() == mv.to());
        let far_behind = node.eval + quiescence_futility_margin() <= node.alpha;
        !recaptures
            && mv.promotion().is_none()
            && (node.moves_seen > 2 || (far_behind && !self.see_at_least(mv, 1)))
    }
}
