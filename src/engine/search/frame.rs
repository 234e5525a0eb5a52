//! What the search knows of one position on its current line.

use super::history::Arrival;
use super::table::Entry;
use super::units::{Depth, Value};
use crate::rules::board::Move;

/// What a position is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Its exact value: it may be on the best line.
    Principal,
    /// Proof that it is at least beta, which is expected to come.
    Cut,
    /// The same proof, where every move is expected to fail.
    All,
}

impl Role {
    /// The role of a child that is searched with a null window.
    pub fn reply(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// The values that matter. Outside them, a bound is answer enough.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: Value(-Value::INFINITE.0), beta: Value::INFINITE };

    /// The null window that asks only whether the value is at least `beta`.
    pub fn at_least(beta: Value) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window as the opponent sees it.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// One visit to a position.
pub(super) struct Node {
    pub role: Role,
    pub depth: Depth,
    pub alpha: Value,
    pub beta: Value,
    /// A move to leave out, while testing whether it is the only good one.
    pub excluded: Option<Move>,
    pub in_check: bool,
    pub stored: Option<Entry>,
    pub table_move_is_noisy: bool,
    /// The evaluator's own score. There is none in check.
    pub raw_eval: Option<Value>,
    /// That score with its corrections.
    pub eval: Value,
    /// The best guess before searching: `eval`, or a stored value that improves on it.
    pub estimate: Value,
    /// Whether `eval` is better than on our previous turn.
    pub improving: bool,
    pub best: Value,
    pub best_move: Option<Move>,
    /// The moves looked at so far, pruned or not.
    pub moves_seen: i32,
}

impl Node {
    #[inline(always)]
    pub fn new(role: Role, window: Window, depth: Depth, in_check: bool) -> Self {
        let lowest = -Value::INFINITE;
        Self {
            role,
            depth,
            alpha: window.alpha,
            beta: window.beta,
            excluded: None,
            in_check,
            stored: None,
            table_move_is_noisy: false,
            raw_eval: None,
            eval: lowest,
            estimate: lowest,
            improving: false,
            best: lowest,
            best_move: None,
            moves_seen: 0,
        }
    }

    pub fn window(&self) -> Window {
        Window { alpha: self.alpha, beta: self.beta }
    }

    pub fn is_principal(&self) -> bool {
        self.role == Role::Principal
    }

    /// Whether the position is on the best line, or has been in an earlier search.
    pub fn was_principal(&self) -> bool {
        self.is_principal() || self.stored.is_some_and(|entry| entry.was_principal)
    }

    pub fn table_move(&self) -> Option<Move> {
        self.stored.and_then(|entry| entry.mv)
    }
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    pub is_noisy: bool,
    pub history: i32,
}

/// What other plies need to know of one ply, and its buffers.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The move being searched from here, and whether it is quiet.
    pub played: Option<(Move, bool)>,
    pub arrival: Arrival,
    pub eval: Option<Value>,
    /// A quiet move that refuted a sibling of this position.
    pub killer: Option<Move>,
    pub double_extensions: u8,
    /// The best line from here.
    pub line: Vec<Move>,
    /// Moves not yet tried, each packed under its ordering score.
    pub untried: Vec<i32>,
    /// Captures that seem to lose material.
    pub postponed: Vec<Move>,
    /// Moves that were searched and were not best.
    pub failures: Vec<Move>,
}
