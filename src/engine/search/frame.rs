//! What the search knows of one position on its current line.

use super::correction::CorrectionSlots;
use super::history::{PieceTo, QuietContext};
use super::ranking::Ranking;
use super::threats::Threats;
use super::transposition::Entry;
use super::units::{Depth, Value};
use crate::rules::board::Move;

/// What a position is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// Its exact value: it may be on the principal variation (PV).
    Pv,
    /// A beta cutoff, which is expected to come.
    Cut,
    /// The same, where every move is expected to fail low.
    All,
}

impl NodeType {
    /// The type of a child that is searched with a null window.
    #[inline]
    pub fn child(self) -> Self {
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
    #[inline]
    pub fn at_least(beta: Value) -> Self {
        Self { alpha: beta - 1, beta }
    }

    #[inline]
    pub fn within_full(self) -> Self {
        Self { alpha: self.alpha.max(Self::FULL.alpha), beta: self.beta.min(Self::FULL.beta) }
    }

    /// The same window as the opponent sees it.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// One visit to a position.
pub(super) struct Node {
    pub kind: NodeType,
    pub depth: Depth,
    pub alpha: Value,
    pub beta: Value,
    /// A move to leave out, while testing whether it is singular.
    pub excluded: Option<Move>,
    pub in_check: bool,
    pub tt_entry: Option<Entry>,
    pub tt_move: Option<Move>,
    pub tt_move_is_noisy: bool,
    /// Whether the position is on the PV, or has been in an earlier search.
    pub tt_pv: bool,
    /// The evaluator's own score. There is none in check.
    pub raw_eval: Option<Value>,
    /// The static evaluation: that score with its corrections.
    pub eval: Value,
    /// The size of the correction. A large one marks a position that the evaluator misjudges.
    pub complexity: i32,
    /// The best guess before searching: `eval`, or a TT value that improves on it.
    pub estimate: Value,
    /// Whether `eval` is better than on our previous turn.
    pub improving: bool,
    pub best: Value,
    pub best_move: Option<Move>,
    /// The moves looked at so far, pruned or not.
    pub move_count: i32,
    pub alpha_raises: i32,
}

impl Node {
    #[inline(always)]
    pub fn new(kind: NodeType, window: Window, depth: Depth, in_check: bool) -> Self {
        let lowest = -Value::INFINITE;
        Self {
            kind,
            depth,
            alpha: window.alpha,
            beta: window.beta,
            excluded: None,
            in_check,
            tt_entry: None,
            tt_move: None,
            tt_move_is_noisy: false,
            tt_pv: kind == NodeType::Pv,
            raw_eval: None,
            eval: lowest,
            complexity: 0,
            estimate: lowest,
            improving: false,
            best: lowest,
            best_move: None,
            move_count: 0,
            alpha_raises: 0,
        }
    }

    #[inline]
    pub fn window(&self) -> Window {
        Window { alpha: self.alpha, beta: self.beta }
    }

    #[inline]
    pub fn is_pv(&self) -> bool {
        self.kind == NodeType::Pv
    }

    #[inline]
    pub fn is_cut(&self) -> bool {
        self.kind == NodeType::Cut
    }
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    pub is_noisy: bool,
    /// Whether it attacks the king from its target. Discovered checks are not seen.
    pub gives_check: bool,
    pub history: i32,
}

/// The move being searched from a position.
#[derive(Clone, Copy)]
pub(super) struct Played {
    pub mv: Move,
    pub piece_to: PieceTo,
    pub is_quiet: bool,
}

impl Played {
    pub const NULL: Self = Self { mv: Move::NULL, piece_to: PieceTo::NONE, is_quiet: false };
}

impl Default for Played {
    /// Before the root there is no move to look back on.
    fn default() -> Self {
        Self::NULL
    }
}

/// One ply of the search stack: what other plies need to know of it, and its buffers.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub in_check: bool,
    pub played: Played,
    /// The plies by which `played` is reduced.
    pub reduction: i32,
    pub move_count: i32,
    pub eval: Option<Value>,
    pub tt_pv: bool,
    pub correction_slots: CorrectionSlots,
    pub threats: Threats,
    pub context: QuietContext,
    /// A quiet move that refuted a sibling of this position.
    pub killer: Option<Move>,
    /// Beta cutoffs on this ply, since the position two plies up was reached.
    pub cutoffs: u32,
    /// The plies that singular extensions have added to the line, `played` included.
    pub extensions: i32,
    /// Whether a forced capture is the only move.
    pub has_no_choice: bool,
    /// The principal variation from here.
    pub pv: Vec<Move>,
    /// Moves not yet tried.
    pub untried: Ranking,
    /// Captures that SEE expects to lose material.
    pub bad_noisy: Vec<Move>,
    /// Moves that were searched and were not best.
    pub failures: Vec<Move>,
}
