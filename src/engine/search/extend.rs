//! Searching deeper where one move decides everything.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Node, Role, Window};
use super::parameters::{double_extension_margin, singular_depth, singular_margin};
use super::table::{Bound, Entry};
use super::units::Depth;
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

/// The most double extensions on one line, which keeps the tree finite in practice.
const DOUBLE_EXTENSION_LIMIT: u8 = 8;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// The plies to add for `mv`. If every other move falls well short of the table's, the value
    /// rests on that one move, and an error in it is costly.
    #[inline(always)]
    pub(super) fn singular_extension(&mut self, node: &Node, mv: Move) -> Verdict<i32> {
        self.frame().double_extensions = self.frame_back(1).double_extensions;
        let Some(entry) =
            node.stored.filter(|entry| entry.mv == Some(mv) && self.may_be_singular(node, entry))
        else {
            return Continue(0);
        };
        let bar = entry.value - singular_margin() * node.depth / 16;
        let role = if node.role == Role::Cut { Role::Cut } else { Role::All };
        let others = self.search_without(
            Some(mv),
            role,
            Window::at_least(bar),
            Depth((node.depth.0 - 1) / 2),
        );
        self.frame().failures.clear();
        if others < bar {
            let double = !node.is_principal()
                && others < bar - double_extension_margin()
                && self.frame_back(1).double_extensions < DOUBLE_EXTENSION_LIMIT;
            self.frame().double_extensions =
                self.frame_back(1).double_extensions + u8::from(double);
            return Continue(1 + i32::from(double));
        }
        self.frame().double_extensions = self.frame_back(1).double_extensions;
        // Multi-cut: a second move beats beta too, and hardly both are wrong.
        if others >= node.beta && !others.is_decisive() {
            return Break(others);
        }
        // The move has rivals, so less rests on it.
        Continue(if entry.value >= node.beta { -2 } else { -i32::from(node.role == Role::Cut) })
    }

    #[inline(always)]
    fn may_be_singular(&self, node: &Node, entry: &Entry) -> bool {
        node.depth >= singular_depth()
            && entry.depth >= node.depth - 3
            && matches!(entry.bound, Bound::Lower | Bound::Exact)
            && !entry.value.is_decisive()
            && !self.exhaustive
            && (1..2 * self.root_depth.0 as usize).contains(&self.ply)
    }
}
