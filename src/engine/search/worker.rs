//! One thread's search: its state, and how it walks the tree.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::correction::{CorrectionHistory, CorrectionSlots};
use super::frame::{Frame, Node, Played};
use super::history::{History, PieceTo};
use super::shared::Shared;
use super::time::Timer;
use super::transposition::TranspositionTable;
use super::units::{Depth, MAX_PLY, Value};
use crate::engine::eval::{Evaluate, Evaluator, Network};
use crate::rules::board::{Color, Kind, Move, zobrist};
use crate::rules::position::{Record, Undo};
use crate::support::cpu::Target;
use crate::support::host;
use crate::support::memory::HugeBox;

/// Nodes between two looks at the clock and the flags.
const POLL_INTERVAL: u64 = 512;

/// Frames before the root's, so that any ply can look back.
const LOOK_BACK: usize = 4;
/// With a power of two, an index needs no bounds check.
const FRAMES: usize = (LOOK_BACK + MAX_PLY + 2).next_power_of_two();

/// `Break` ends the visit to a position with its value. `?` passes that on.
pub(super) type Verdict<T = ()> = ControlFlow<Value, T>;

/// The main thread keeps the time. Helpers are numbered from 1.
pub(super) enum Role<'a> {
    Main(Timer<'a>),
    Helper(i32),
}

/// What a thread keeps from one search to the next. They lie side by side and are written at every
/// move, so each gets cache lines of its own.
#[repr(align(128))]
pub(in crate::engine) struct ThreadData {
    pub(super) history: HugeBox<History>,
    evaluator: Evaluator,
    frames: Box<[Frame; FRAMES]>,
}

impl ThreadData {
    pub const BYTES: usize = HugeBox::<History>::BYTES;

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
    }

    pub fn use_network(&mut self, network: Option<&Arc<Network>>) {
        if !self.evaluator.uses(network) {
            self.evaluator = Evaluator::new(network.cloned(), MAX_PLY);
        }
    }

    /// `None` if there is no memory for it.
    pub fn new(network: Option<Arc<Network>>) -> Option<Self> {
        Some(Self {
            history: HugeBox::zeroed()?,
            evaluator: Evaluator::new(network, MAX_PLY),
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
        })
    }
}

/// The state of the search at the root.
#[derive(Default)]
pub(super) struct Root {
    /// The depth of this iteration.
    pub depth: Depth,
    /// The moves that may be played in this pass, with the nodes spent on each.
    pub moves: Vec<(Move, u64)>,
    /// How many lines each iteration finds.
    pub wanted_lines: usize,
    /// Whether better moves have been left out, as they are for MultiPV.
    pub is_partial: bool,
    /// The move to search first.
    pub first_move: Option<Move>,
    /// The value of the last move to raise alpha.
    pub value: Option<Value>,
}

impl Root {
    pub fn allows(&self, mv: Move) -> bool {
        self.moves.iter().any(|&(allowed, _)| allowed == mv)
    }

    pub fn record(&mut self, mv: Move, nodes: u64) {
        if let Some((_, spent)) = self.moves.iter_mut().find(|(allowed, _)| *allowed == mv) {
            *spent += nodes;
        }
    }

    /// The nodes spent on all of the moves.
    pub fn nodes(&self) -> u64 {
        self.moves.iter().map(|&(_, nodes)| nodes).sum()
    }

    pub fn nodes_of(&self, mv: Move) -> u64 {
        self.moves.iter().find(|&&(allowed, _)| allowed == mv).map_or(0, |&(_, nodes)| nodes)
    }
}

pub(super) struct Worker<'a, T, P> {
    pub target: T,
    pub position: P,
    pub shared: &'a Shared<'a>,
    pub tt: &'a TranspositionTable,
    pub corrections: &'a CorrectionHistory,
    pub history: &'a mut History,
    pub evaluator: &'a mut Evaluator,
    frames: &'a mut [Frame; FRAMES],
    /// Only the main thread has one.
    pub timer: Option<Timer<'a>>,
    /// The thread's number, which is 0 for the main one. It makes each helper search a little differently.
    pub thread: i32,
    /// The keys of the positions before the current one.
    pub keys: Vec<u64>,
    pub root: Root,
    pub ply: usize,
    pub selective_depth: usize,
    pub nodes: u64,
    nodes_published: u64,
    next_poll: u64,
    /// Once this is set, values mean nothing and must be neither stored nor played.
    pub stopped: bool,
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
        data: &'a mut ThreadData,
        role: Role<'a>,
    ) -> Self {
        let ThreadData { history, evaluator, frames } = data;
        let (timer, thread) = match role {
            Role::Main(timer) => (Some(timer), 0),
            Role::Helper(number) => (None, number),
        };
        evaluator.reset();
        target.run(
            #[inline(always)]
            || history.decay(),
        );
        let earlier = shared.task.earlier_keys;
        let needed = earlier.len().min(position.reversible_plies().max(2));
        let moves = shared.root_moves[0].moves.iter().map(|&mv| (mv, 0)).collect();
        let mut worker = Self {
            target,
            position,
            shared,
            tt: &shared.tables.tt,
            corrections: &shared.tables.corrections,
            history,
            evaluator,
            frames,
            timer,
            thread,
            keys: earlier[earlier.len() - needed..].to_vec(),
            root: Root { moves, ..Root::default() },
            ply: 0,
            selective_depth: 0,
            nodes: 0,
            nodes_published: 0,
            next_poll: POLL_INTERVAL.min(shared.task.limits.nodes.unwrap_or(u64::MAX)),
            stopped: false,
            exhaustive: false,
            null_move_floor: 0,
        };
        worker.frame().killer = None;
        worker.frame_ahead(1).cutoffs = 0;
        worker.describe_position();
        worker
    }

    #[inline(always)]
    pub fn us(&self) -> Color {
        self.position.side_to_move()
    }

    #[inline(always)]
    pub fn frame(&mut self) -> &mut Frame {
        self.frame_ahead(0)
    }

    #[inline(always)]
    pub fn frame_ahead(&mut self, plies: usize) -> &mut Frame {
        &mut self.frames[(LOOK_BACK + self.ply + plies) % FRAMES]
    }

    #[inline(always)]
    pub fn parent_frame(&mut self) -> &mut Frame {
        &mut self.frames[(LOOK_BACK + self.ply - 1) % FRAMES]
    }

    #[inline(always)]
    pub fn frame_back(&self, plies: usize) -> &Frame {
        &self.frames[(LOOK_BACK + self.ply - plies) % FRAMES]
    }

    /// The key of an earlier position, or zero if that is not known.
    #[inline(always)]
    pub fn key_back(&self, plies: usize) -> u64 {
        self.keys.get(self.keys.len().wrapping_sub(plies)).copied().unwrap_or(0)
    }

    /// The key after a move that changes no right to castle or to capture en passant.
    #[inline(always)]
    pub fn key_after(&self, mv: Move) -> u64 {
        let key_at = |from, to| {
            self.position.board().piece_at(from).map_or(0, |piece| zobrist::piece(piece, to))
        };
        let (from, to) = (mv.from(), mv.to());
        let moved = if mv == Move::NULL {
            0
        } else {
            key_at(from, from) ^ key_at(from, to) ^ key_at(to, to)
        };
        self.position.key() ^ zobrist::BLACK_TO_MOVE ^ moved
    }

    /// The half-move clock after a plain move.
    #[inline(always)]
    pub fn clock_after(&self, mv: Move) -> u32 {
        let board = self.position.board();
        let resets =
            board.of_kind(Kind::PAWN).contains(mv.from()) | board.occupied().contains(mv.to());
        if resets && mv != Move::NULL { 0 } else { self.position.fifty_move_count() + 1 }
    }

    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Undo {
        self.target.run(
            #[inline(always)]
            || {
                self.frame().played = self.played(mv);
                if mv != Move::NULL {
                    self.evaluator.push(&self.position, mv);
                }
                self.keys.push(self.position.key());
                let undo = self.position.make_as(self.us(), mv, Record::All);
                self.ply += 1;
                self.nodes += 1;
                self.frame().extensions = self.frame_back(1).extensions;
                self.describe_position();
                undo
            },
        )
    }

    #[inline(always)]
    fn played(&self, mv: Move) -> Played {
        if mv == Move::NULL {
            return Played::NULL;
        }
        let board = self.position.board();
        Played { mv, piece_to: PieceTo::of(&self.position, mv), is_quiet: !board.is_noisy(mv) }
    }

    /// Notes what every visit to the position needs.
    #[inline(always)]
    pub fn describe_position(&mut self) {
        let slots = CorrectionSlots::of(&self.position, [self.key_back(1), self.key_back(2)]);
        self.corrections.prefetch(slots);
        self.frame().correction_slots = slots;
        self.frame().has_no_choice = false;
        self.frame().in_check = self.position.in_check();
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

    /// Makes `mv` followed by the child's PV the PV from here.
    pub fn update_pv(&mut self, mv: Move) {
        if let [here, child, ..] = &mut self.frames[LOOK_BACK + self.ply..] {
            here.pv.clear();
            here.pv.push(mv);
            here.pv.extend_from_slice(&child.pv);
        }
    }

    /// Ends the visit if the search is over, the game has ended or the line is too long.
    #[inline(always)]
    pub fn enter(&mut self, node: &Node) -> Verdict {
        if node.is_pv() {
            self.frame().pv.clear();
            self.selective_depth = self.selective_depth.max(self.ply);
        }
        if self.nodes >= self.next_poll {
            self.poll();
        }
        if let Some(end) = self.position.variant_end() {
            return Break(Value::of_game(end.value, self.ply));
        }
        let is_over = self.stopped || self.ply >= MAX_PLY || (self.ply > 0 && self.is_drawn(node));
        if is_over { Break(Value::DRAW) } else { Continue(()) }
    }

    /// Adds this thread's new nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        self.shared.counters.nodes.fetch_add(new, Relaxed) + new
    }

    pub fn nodes_until_poll(&self) -> u64 {
        self.next_poll.saturating_sub(self.nodes)
    }

    #[cold]
    pub fn poll(&mut self) {
        host::poll_input();
        let task = self.shared.task;
        let nodes = self.publish_nodes();
        let nodes_left = task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(nodes);
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        self.stopped |= nodes_left == 0
            || task.cancel.is_cancelled()
            || self.shared.stop.load(Relaxed)
            || self.timer.as_mut().is_some_and(|timer| timer.must_stop(nodes));
    }
}
