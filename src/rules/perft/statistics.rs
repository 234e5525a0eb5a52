//! What the last moves of a perft do, as in the Chess Programming Wiki's tables.

use super::jobs::{Jobs, Watcher};
use crate::rules::board::{Move, MoveKind};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, with_rules};

/// Of the moves at one depth, how many are of each sort. Each is made, so no count can overflow.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub(crate) struct Statistics {
    pub nodes: u64,
    /// En passant included.
    pub captures: u64,
    pub en_passant: u64,
    pub castles: u64,
    pub promotions: u64,
    /// Mates included.
    pub checks: u64,
    pub mates: u64,
}

/// The statistics of the moves `depth` plies down, which is at most `MAX_DEPTH`.
pub(crate) fn statistics(
    position: &AnyPosition,
    depth: u32,
    threads: usize,
    watcher: &dyn Watcher,
) -> Statistics {
    with_rules!(position, root => {
        if depth <= 1 {
            return Statistics::of(root.clone(), depth);
        }
        let jobs = Jobs::new(root, &root.legal_moves(), depth, threads);
        let parts = jobs.run(watcher, |position, depth| Some(Statistics::of(position, depth)));
        parts.into_iter().flatten().fold(Statistics::default(), |sum, (_, part)| sum.plus(part))
    })
}

impl Statistics {
    fn of(mut position: impl Position, depth: u32) -> Self {
        let mut statistics = Self { nodes: u64::from(depth == 0), ..Self::default() };
        if depth > 0 {
            statistics.walk(&mut position, depth);
        }
        statistics
    }

    fn walk(&mut self, position: &mut impl Position, depth: u32) {
        for mv in position.legal_moves() {
            let undo = position.make(mv);
            if depth == 1 {
                self.record(position, mv, undo.captured.is_some());
            } else {
                self.walk(position, depth - 1);
            }
            position.unmake(mv, undo);
        }
    }

    fn record(&mut self, after: &impl Position, mv: Move, captures: bool) {
        self.nodes += 1;
        self.captures += u64::from(captures);
        self.en_passant += u64::from(mv.kind() == MoveKind::EnPassant);
        self.castles += u64::from(mv.kind() == MoveKind::Castle);
        self.promotions += u64::from(mv.promotion().is_some());
        if after.in_check() {
            self.checks += 1;
            self.mates += u64::from(after.legal_moves().is_empty());
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            captures: self.captures + other.captures,
            en_passant: self.en_passant + other.en_passant,
            castles: self.castles + other.castles,
            promotions: self.promotions + other.promotions,
            checks: self.checks + other.checks,
            mates: self.mates + other.mates,
        }
    }
}
