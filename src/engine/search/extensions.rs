//! Searching deeper where one move decides everything.

use std::ops::ControlFlow::{Break, Continue};

use super::frame::{Node, NodeType, Window};
use super::parameters::*;
use super::transposition::{Bound, Entry};
use super::units::Depth;
use super::worker::{Verdict, Worker};
use crate::engine::eval::Evaluate;
use crate::rules::board::Move;
use crate::support::cpu::Target;

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// The plies to add for `mv`, or to take off.
    #[inline(always)]
    pub(super) fn extension(&mut self, node: &Node, mv: Move) -> Verdict<i32> {
        self.frame().has_no_choice = self.is_only_capture(node);
        if self.frame().has_no_choice {
            self.frame().extensions = self.frame_back(1).extensions;
            return Continue(1 + i32::from(self.is_being_fed()));
        }
        let plies = match node.tt_entry.filter(|entry| entry.mv == Some(mv)) {
            Some(entry) if self.may_be_singular(node, &entry) => {
                self.singular_extension(node, &entry)?
            }
            Some(entry) => i32::from(self.looks_singular(node, &entry)),
            None => 0,
        };
        self.frame().extensions = self.frame_back(1).extensions + plies.max(0);
        Continue(plies)
    }

    /// A variant's forced capture that leaves no choice costs no depth. The pieces run out, so such
    /// a line ends.
    #[inline(always)]
    fn is_only_capture(&self, node: &Node) -> bool {
        node.move_count == 1
            && node.in_check
            && self.position.must_capture()
            && self.count_moves() == 1
    }

    /// Antichess is won by offering one piece after another. So the likeliest offers that go on
    /// with such a series cost no depth either.
    #[inline(always)]
    fn is_being_fed(&self) -> bool {
        let parent = self.frame_back(1);
        self.frame_back(2).has_no_choice && parent.played.is_quiet && parent.move_count <= 2
    }

    /// If every other move falls well short of the TT move, the value rests on that one move, and
    /// an error in it is costly. The wider the gap, the longer the extension.
    #[inline(always)]
    fn singular_extension(&mut self, node: &Node, entry: &Entry) -> Verdict<i32> {
        let bar = entry.value - singular_margin() * node.depth / 16;
        let kind = if node.is_cut() { NodeType::Cut } else { NodeType::All };
        let depth = Depth((node.depth.0 - 1) / 2);
        let others = self.search_without(entry.mv, kind, Window::at_least(bar), depth);
        self.frame().failures.clear();
        if others < bar {
            let gap = if node.is_pv() { 0 } else { bar - others };
            let triple = gap > triple_extension_margin() && !node.tt_move_is_noisy;
            return Continue(1 + i32::from(gap > double_extension_margin()) + i32::from(triple));
        }
        // Multi-cut: a second move beats beta too, and hardly both are wrong.
        if others >= node.beta && !others.is_decisive() {
            return Break(others);
        }
        // Negative extension: the move has rivals, so less rests on it.
        Continue(if entry.value >= node.beta { -3 } else { -2 * i32::from(node.is_cut()) })
    }

    /// Too near the horizon to test: a move that has beaten beta from a position that looks worse
    /// than alpha is probably the only one that does.
    #[inline(always)]
    fn looks_singular(&self, node: &Node, entry: &Entry) -> bool {
        node.is_cut()
            && node.depth < singular_depth()
            && !node.in_check
            && entry.bound == Bound::Lower
            && node.eval + shallow_singular_margin() <= node.alpha
            && self.has_extensions_left()
    }

    #[inline(always)]
    fn may_be_singular(&self, node: &Node, entry: &Entry) -> bool {
        self.ply > 0
            && node.depth >= singular_depth()
            && entry.depth >= node.depth - 3
            && matches!(entry.bound, Bound::Lower | Bound::Exact)
            && !entry.value.is_decisive()
            && !self.exhaustive
            && self.has_extensions_left()
    }

    /// In a drawn ending one side often has just one move that holds, again and again. So a line
    /// may grow by only a share of the iteration's depth, and not at all once it only shuffles.
    #[inline(always)]
    fn has_extensions_left(&self) -> bool {
        let shuffled = self.ply.min(self.position.halfmove_clock() as usize) as i32;
        self.frame_back(1).extensions < self.root.depth.0.min(extension_limit())
            && shuffled < shuffle_limit()
    }
}
