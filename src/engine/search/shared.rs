//! What is fixed for one search, and the few things that its threads tell each other.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::correction::CorrectionHistory;
use super::limits::Limits;
use super::report::Report;
use super::strength::Handicap;
use super::transposition::TranspositionTable;
use super::units::Value;
use super::variants::Assumptions;
use crate::engine::eval::{Evaluate, WdlModel};
use crate::engine::tablebase::{RootMoves, Tablebase, rank_root_moves};
use crate::formats::score::Bound;
use crate::rules::board::{Kind, Move};
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;
use crate::support::crew::Crew;
use crate::support::host::Instant;

/// What to search.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub position: &'a AnyPosition,
    /// The keys of the game's earlier positions, oldest first.
    pub earlier_keys: &'a [u64],
    pub limits: &'a Limits,
    pub cancel: &'a Cancel,
    /// If present, no time limit applies until it comes.
    pub ponder_hit: Option<&'a PonderHit>,
    /// Hears what happens within each iteration, once the search has taken this long.
    pub watcher: Option<(Duration, &'a (dyn Fn(Interim) + Sync))>,
}

/// Tells a search on the opponent's time that the expected move was played. Clones share one flag.
#[derive(Clone, Default)]
pub(crate) struct PonderHit(Arc<AtomicBool>);

impl PonderHit {
    pub fn announce(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// News from within an iteration.
pub(crate) enum Interim {
    /// The search turns to this root move, counted from 1.
    Move { mv: Move, number: u32, depth: u32 },
    /// The score has left the aspiration window.
    Bound(Bound, Report),
}

impl<'a> Task<'a> {
    pub fn new(position: &'a AnyPosition, limits: &'a Limits, cancel: &'a Cancel) -> Self {
        Self { position, earlier_keys: &[], limits, cancel, ponder_hit: None, watcher: None }
    }

    /// A search of a game's current position, which knows of the positions before it.
    pub fn of(game: &'a Game, limits: &'a Limits, cancel: &'a Cancel) -> Self {
        Self { earlier_keys: game.earlier_keys(), ..Self::new(game.position(), limits, cancel) }
    }
}

/// What all threads remember from one search to the next.
pub(in crate::engine) struct Tables {
    pub tt: TranspositionTable,
    pub(super) corrections: CorrectionHistory,
    /// The value of the last search, which in a game was of our previous move.
    pub last_value: Option<Value>,
    /// What is left of the clock, if that is counted in nodes.
    pub node_clock: Option<Duration>,
}

impl Tables {
    pub fn new(tt: TranspositionTable) -> Self {
        Self { tt, corrections: CorrectionHistory::new(), last_value: None, node_clock: None }
    }

    pub fn clear(&mut self, crew: &Crew) {
        self.tt.clear(crew);
        self.corrections.clear();
        (self.last_value, self.node_clock) = (None, None);
    }
}

/// What all threads of one search see.
pub(in crate::engine) struct Shared<'a> {
    pub task: Task<'a>,
    pub tables: &'a Tables,
    /// In tiers, best first. Only tablebases make more than one.
    pub root_moves: Vec<RootMoves>,
    pub started: Instant,
    pub model: WdlModel,
    pub handicap: Option<Handicap>,
    pub scales_by_material: bool,
    pub tablebase: &'a Tablebase,
    /// The most pieces in a position that is probed during the search.
    pub probe_limit: u32,
    pub stop: AtomicBool,
    pub counters: Counters,
}

/// Every thread writes these, so they share no cache line with what every node reads.
#[repr(align(128))]
pub(in crate::engine) struct Counters {
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(
        task: Task<'a>,
        tables: &'a Tables,
        tablebase: &'a Tablebase,
        handicap: Option<Handicap>,
        started: Instant,
    ) -> Self {
        let mut moves = task.position.legal_moves();
        if task.limits.moves.iter().any(|mv| moves.contains(mv)) {
            moves.retain(|mv| task.limits.moves.contains(mv));
        }
        // A weakened engine has no perfect endgames, and a tablebase's win is not yet a mate.
        let probes = handicap.is_none() && task.limits.mate.is_none();
        let root_moves = match task.position {
            AnyPosition::Chess(root) if probes => {
                rank_root_moves(tablebase, root, task.earlier_keys, &moves)
            }
            _ => None,
        };
        let tablebase_hits =
            AtomicU64::new(if root_moves.is_some() { moves.len() as u64 } else { 0 });
        let root_moves = root_moves.unwrap_or_else(|| vec![RootMoves::unranked(moves)]);
        Self {
            task,
            tables,
            started,
            model: WdlModel::HAND_SET,
            scales_by_material: true,
            handicap,
            tablebase,
            // Once every root move is right, the search is free to look for the mate.
            probe_limit: if probes && !root_moves[0].are_enough { tablebase.reach() } else { 0 },
            stop: AtomicBool::new(false),
            counters: Counters { nodes: AtomicU64::new(0), tablebase_hits },
            root_moves,
        }
    }

    pub fn tier_of(&self, root_move: Move) -> usize {
        self.root_moves.iter().position(|tier| tier.moves.contains(&root_move)).unwrap_or(0)
    }

    /// Material scaling, in 1024ths: an advantage counts for more while there are pieces to use it.
    #[inline(always)]
    pub fn material_scale(&self, position: &impl Evaluate) -> i32 {
        if !self.scales_by_material || !Assumptions::of(position).material_is_plain {
            return 1024;
        }
        let count = |kind| position.board().of_kind(kind).count() as i32;
        let minors = count(Kind::KNIGHT) + count(Kind::BISHOP);
        820 + 5 * (3 * minors + 5 * count(Kind::ROOK) + 10 * count(Kind::QUEEN)).min(64)
    }
}
