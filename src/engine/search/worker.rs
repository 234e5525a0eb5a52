//! One thread's search: its state, and how it walks the tree.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::frame::{Frame, Node};
use super::history::{Arrival, History, Recent};
use super::shared::Shared;
use super::table::Table;
use super::time::Timer;
use super::units::{Depth, MAX_PLY, Value};
use crate::engine::eval::{Evaluate, Evaluator};
use crate::rules::board::{Color, Move, zobrist};
use crate::rules::position::{Record, Undo};
use crate::support::cpu::Target;
use crate::support::memory::HugeBox;

/// Nodes between two looks at the clock and the flags.
const POLL_INTERVAL: u64 = 512;

/// Frames before the root's, so that any ply can look back.
const LOOK_BACK: usize = 4;
pub(super) const FRAMES: usize = LOOK_BACK + MAX_PLY + 2;

/// `Break` ends the visit to a position with its value. `?` passes that on.
pub(super) type Verdict<T = ()> = ControlFlow<Value, T>;

/// What a thread keeps from one search to the next. They lie side by side and are written at every
/// move, so each gets cache lines of its own.
#[repr(align(128))]
pub(super) struct Workspace {
    pub history: HugeBox<History>,
    pub evaluator: Evaluator,
    pub frames: Box<[Frame; FRAMES]>,
}

pub(super) struct Worker<'a, T, P> {
    pub target: T,
    pub position: P,
    pub shared: &'a Shared<'a>,
    pub table: &'a Table,
    pub history: &'a mut History,
    pub evaluator: &'a mut Evaluator,
    pub frames: &'a mut [Frame; FRAMES],
    /// Only the main thread has one.
    pub timer: Option<Timer<'a>>,
    /// The keys of all positions before the current one.
    keys: Vec<u64>,
    pub root_depth: Depth,
    pub ply: usize,
    pub deepest_ply: usize,
    pub nodes: u64,
    nodes_published: u64,
    next_poll: u64,
    /// Once this is set, values mean nothing and must be neither stored nor played.
    pub stopped: bool,
    /// The root moves that may be played in this pass, with the nodes spent on each.
    pub root_moves: Vec<(Move, u64)>,
    /// The value of the last move to raise alpha at the root.
    pub root_value: Option<Value>,
    /// Prune nothing that could be a mate.
    pub exhaustive: bool,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_floor: usize,
}

impl<'a, T: Target, P: Evaluate> Worker<'a, T, P> {
    pub fn new(
        target: T,
        position: P,
        shared: &'a Shared<'a>,
        workspace: &'a mut Workspace,
        timer: Option<Timer<'a>>,
    ) -> Self {
        let Workspace { history, evaluator, frames } = workspace;
        evaluator.reset();
        let earlier = shared.task.earlier_keys;
        let reversible = earlier.len().min(position.halfmove_clock() as usize);
        let mut worker = Self {
            target,
            position,
            shared,
            table: shared.table,
            history,
            evaluator,
            frames,
            timer,
            keys: earlier[earlier.len() - reversible..].to_vec(),
            root_depth: Depth(0),
            ply: 0,
            deepest_ply: 0,
            nodes: 0,
            nodes_published: 0,
            next_poll: POLL_INTERVAL.min(shared.task.limits.nodes.unwrap_or(u64::MAX)),
            stopped: false,
            root_moves: shared.root_moves.iter().map(|&mv| (mv, 0)).collect(),
            root_value: None,
            exhaustive: false,
            null_move_floor: 0,
        };
        worker.frame().killer = None;
        worker
    }

    #[inline(always)]
    pub fn us(&self) -> Color {
        self.position.side_to_move()
    }

    #[inline(always)]
    pub fn frame(&mut self) -> &mut Frame {
        &mut self.frames[LOOK_BACK + self.ply]
    }

    #[inline(always)]
    pub fn frame_back(&self, plies: usize) -> &Frame {
        &self.frames[LOOK_BACK + self.ply - plies]
    }

    #[inline(always)]
    pub fn next_frame(&mut self) -> &mut Frame {
        &mut self.frames[LOOK_BACK + self.ply + 1]
    }

    #[inline(always)]
    pub fn recent(&self) -> Recent {
        [self.frame_back(1).arrival, self.frame_back(2).arrival, self.frame_back(4).arrival]
    }

    /// The position's key in the table. An exhaustive search must not trust pruned results.
    #[inline(always)]
    pub fn table_key(&self) -> u64 {
        if self.exhaustive { !self.position.key() } else { self.position.key() }
    }

    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Undo {
        self.target.run(
            #[inline(always)]
            || {
                self.note_move(mv);
                self.keys.push(self.position.key());
                let undo = self.position.make_as(self.us(), mv, Record::All);
                self.history.prefetch_correction(self.position.board());
                self.ply += 1;
                self.nodes += 1;
                undo
            },
        )
    }

    /// Memory is slow, so the table entry after a move is asked for as soon as the move is a
    /// candidate. The key is right for plain moves, which is enough.
    #[inline(always)]
    pub fn prefetch_after(&self, mv: Move) {
        let key_at = |from, to| {
            self.position.board().piece_at(from).map_or(0, |piece| zobrist::piece(piece, to))
        };
        let (from, to) = (mv.from(), mv.to());
        let moved = if mv == Move::NULL {
            0
        } else {
            key_at(from, from) ^ key_at(from, to) ^ key_at(to, to)
        };
        self.table.prefetch(self.table_key() ^ zobrist::BLACK_TO_MOVE ^ moved);
    }

    #[inline(always)]
    fn note_move(&mut self, mv: Move) {
        let (mut arrival, mut is_quiet) = (Arrival::default(), false);
        if mv != Move::NULL {
            self.evaluator.push(&self.position, mv);
            arrival = Arrival::of(self.position.board(), mv);
            is_quiet = !self.position.board().is_noisy(mv);
        }
        let frame = self.frame();
        (frame.played, frame.arrival) = (Some((mv, is_quiet)), arrival);
    }

    #[inline(always)]
    pub fn unmake(&mut self, mv: Move, undo: Undo) {
        self.ply -= 1;
        self.keys.pop();
        self.position.unmake_as(!self.us(), mv, undo, Record::All);
        if mv != Move::NULL {
            self.evaluator.pop(&self.position);
        }
    }

    /// Makes `mv` followed by the child's line the best line from here.
    pub fn extend_line(&mut self, mv: Move) {
        if let [here, child, ..] = &mut self.frames[LOOK_BACK + self.ply..] {
            here.line.clear();
            here.line.push(mv);
            here.line.extend_from_slice(&child.line);
        }
    }

    /// Ends the visit if the search is over, the game is drawn or the line is too long.
    #[inline(always)]
    pub fn arrive(&mut self, node: &Node) -> Verdict {
        if node.is_principal() {
            self.frame().line.clear();
            self.deepest_ply = self.deepest_ply.max(self.ply);
        }
        if self.nodes >= self.next_poll {
            self.poll();
        }
        let is_over = self.stopped || self.ply >= MAX_PLY || (self.ply > 0 && self.is_drawn(node));
        if is_over { Break(Value::DRAW) } else { Continue(()) }
    }

    #[inline(always)]
    fn is_drawn(&self, node: &Node) -> bool {
        let position = &self.position;
        if position.halfmove_clock() >= 100 {
            return !(node.in_check && position.legal_moves().is_empty());
        }
        self.is_repetition()
            || (position.cannot_mate(Color::White) && position.cannot_mate(Color::Black))
    }

    /// A position that repeats within the search could be repeated again, so that is a draw. One
    /// from the game itself must really stand for the third time.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let reversible = self.keys.len().min(self.position.halfmove_clock() as usize);
        let (mut back, mut seen) = (4, false);
        while back <= reversible {
            if self.keys[self.keys.len() - back] == self.position.key() {
                if (seen || back < self.ply) && !self.passed_within(back) {
                    return true;
                }
                seen = true;
            }
            back += 2;
        }
        false
    }

    fn passed_within(&self, plies: usize) -> bool {
        (1..=plies.min(self.ply))
            .any(|back| matches!(self.frame_back(back).played, Some((Move::NULL, _))))
    }

    /// Adds this thread's new nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    #[cold]
    pub fn poll(&mut self) {
        let task = self.shared.task;
        let nodes_left = task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.publish_nodes());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        self.stopped |= nodes_left == 0
            || task.cancel.is_cancelled()
            || self.shared.stop.load(Relaxed)
            || self.timer.as_mut().is_some_and(Timer::must_stop);
    }
}
