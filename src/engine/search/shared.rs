//! What is fixed for one search, and the few things that its threads tell each other.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::strength::Handicap;
use super::table::Table;
use super::units::Value;
use crate::engine::tablebase::{Tablebase, best_root_moves};
use crate::formats::limits::Limits;
use crate::rules::board::Move;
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

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub task: Task<'a>,
    pub table: &'a Table,
    pub root_moves: Vec<Move>,
    pub handicap: Option<Handicap>,
    pub tablebase: &'a Tablebase,
    /// The most pieces in a position that is probed during the search.
    pub probe_reach: u32,
    /// The root's value by the tablebase.
    pub known_value: Option<Value>,
    pub stop: AtomicBool,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(
        task: Task<'a>,
        table: &'a Table,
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
            table,
            handicap,
            tablebase,
            // Once every root move is right, the search is free to look for the mate.
            probe_reach: if probes && solved.is_none() { tablebase.reach() } else { 0 },
            known_value: solved.as_ref().map(|&(_, wdl)| Value::of_result(wdl, 0)),
            stop: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(if solved.is_some() { moves.len() as u64 } else { 0 }),
            root_moves: solved.map_or(moves, |(best, _)| best),
        }
    }
}
