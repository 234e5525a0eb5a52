//! What is fixed for one search, and the few things that its threads tell each other.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::correction::CorrectionHistory;
use super::strength::Handicap;
use super::transposition::TranspositionTable;
use super::units::Value;
use crate::engine::eval::Evaluate;
use crate::engine::tablebase::{Tablebase, best_root_moves};
use crate::formats::limits::Limits;
use crate::rules::board::{Kind, Move};
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;

/// What to search.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub position: &'a AnyPosition,
    /// The keys of the game's earlier positions, oldest first.
    pub earlier_keys: &'a [u64],
    pub limits: &'a Limits,
    pub cancel: &'a Cancel,
    /// If present, no time limit applies until it is set.
    pub ponder_hit: Option<&'a Cancel>,
}

impl<'a> Task<'a> {
    /// A search of a game's current position, which knows of the positions before it.
    pub fn of(game: &'a Game, limits: &'a Limits, cancel: &'a Cancel) -> Self {
        let (position, earlier_keys) = (game.position(), game.earlier_keys());
        Self { position, earlier_keys, limits, cancel, ponder_hit: None }
    }
}

/// What all threads remember from one search to the next.
pub(super) struct Tables {
    pub tt: TranspositionTable,
    pub corrections: CorrectionHistory,
    /// The value of the last search, which in a game was of our previous move.
    pub last_value: Option<Value>,
}

impl Tables {
    pub fn new(tt: TranspositionTable) -> Self {
        Self { tt, corrections: CorrectionHistory::new(), last_value: None }
    }

    pub fn clear(&mut self) {
        self.tt.clear();
        self.corrections.clear();
        self.last_value = None;
    }
}

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub task: Task<'a>,
    pub tables: &'a Tables,
    pub root_moves: Vec<Move>,
    pub handicap: Option<Handicap>,
    pub scales_by_material: bool,
    pub tablebase: &'a Tablebase,
    /// The most pieces in a position that is probed during the search.
    pub probe_limit: u32,
    /// The root's value by the tablebase.
    pub known_value: Option<Value>,
    pub stop: AtomicBool,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(
        task: Task<'a>,
        tables: &'a Tables,
        tablebase: &'a Tablebase,
        handicap: Option<Handicap>,
    ) -> Self {
        let mut moves = task.position.legal_moves();
        if task.limits.moves.iter().any(|mv| moves.contains(mv)) {
            moves.retain(|mv| task.limits.moves.contains(mv));
        }
        // A weakened engine has no perfect endgames, and a tablebase's win is not yet a mate.
        let probes = handicap.is_none() && task.limits.mate.is_none();
        let solved = match task.position {
            AnyPosition::Chess(root) if probes => {
                best_root_moves(tablebase, root, task.earlier_keys, &moves)
            }
            _ => None,
        };
        Self {
            task,
            tables,
            scales_by_material: true,
            handicap,
            tablebase,
            // Once every root move is right, the search is free to look for the mate.
            probe_limit: if probes && !solved.as_ref().is_some_and(|root| root.are_enough) {
                tablebase.reach()
            } else {
                0
            },
            known_value: solved
                .as_ref()
                .and_then(|root| root.result)
                .map(|wdl| Value::of_result(wdl, 0)),
            stop: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(if solved.is_some() { moves.len() as u64 } else { 0 }),
            root_moves: solved.map_or(moves, |root| root.moves),
        }
    }

    /// Material scaling, in 1024ths: an advantage counts for more while there are pieces to use it.
    #[inline(always)]
    pub fn material_scale(&self, position: &impl Evaluate) -> i32 {
        if !self.scales_by_material || position.as_chess().is_none() {
            return 1024;
        }
        let count = |kind| position.board().of_kind(kind).count() as i32;
        let minors = count(Kind::KNIGHT) + count(Kind::BISHOP);
        820 + 5 * (3 * minors + 5 * count(Kind::ROOK) + 10 * count(Kind::QUEEN)).min(64)
    }
}
