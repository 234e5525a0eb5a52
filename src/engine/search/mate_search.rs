//! Looking for the mate in a game that is decided, or in which an attack makes up for much material.
//! Material then says little about a move, and the number of replies says much more.

use super::deepening::Pv;
use super::frame::Node;
use super::lookup::tt_key_of;
use super::parameters::{lmr_forced_replies, lmr_replies};
use super::proof_tree::{ProofTree, REFUTED};
use super::reductions::log;
use super::transposition::{Bound, Entry};
use super::units::{Depth, Value};
use super::worker::Worker;
use crate::engine::eval::Evaluate;
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::position::Position;
use crate::support::cpu::Target;

/// Beyond this the game is decided.
pub(super) const CRUSHING: Value = Value(1200);
/// A value this near zero is a draw.
const LEVEL: i32 = 20;
/// More than two pawns.
const FAR_BEHIND: i32 = 400;
/// So large a lead nearly always wins, so the search has time to spare.
const FAR_AHEAD: i32 = 700;
/// A search with fewer nodes has none to spare for a proof.
const SHORT_SEARCH: u64 = 4000;

/// How hard a proof-number search tries.
#[derive(Clone, Copy)]
struct Effort {
    /// It expands one position for this many that alpha-beta visits.
    nodes_per_expansion: u64,
    /// It gives up when the proof number reaches this.
    cost_limit: u32,
}

const IN_EARNEST: Effort = Effort { nodes_per_expansion: 4, cost_limit: REFUTED };
/// Only a series of checks stays below this limit, so most positions cost next to nothing.
const IN_PASSING: Effort = Effort { nodes_per_expansion: 32, cost_limit: 24 };

impl<T: Target, P: Evaluate> Worker<'_, T, P> {
    /// Gives each side's proof-number search its share of the nodes, and returns any mate that `best` lacks.
    pub(super) fn prove_mate(
        &mut self,
        trees: &mut Option<[ProofTree; 2]>,
        best: &Pv,
    ) -> Option<Pv> {
        let is_wanted = self.timer.is_some() && self.shared.handicap.is_none();
        let is_useful = self.nodes >= SHORT_SEARCH && !best.value.is_decisive();
        let root = self.position.as_chess().filter(|_| is_wanted && is_useful)?;
        let trees = trees.get_or_insert_with(|| {
            let moves: Vec<_> = self.root.moves.iter().map(|&(mv, _)| mv).collect();
            Color::ALL.map(|attacker| ProofTree::new(attacker, root, &self.keys, &moves))
        });
        let favourite = self.find_attacker(best.value);
        for tree in &mut *trees {
            self.grow(tree, if favourite == Some(tree.attacker) { IN_EARNEST } else { IN_PASSING });
        }
        let tree = trees.iter_mut().find(|tree| tree.is_proved())?;
        let attacker = tree.attacker;
        let moves =
            tree.proof(&mut |position, mv, plies| self.store_mate(position, attacker, mv, plies));
        let value = mate_for(self.us(), attacker, moves.len());
        Some(Pv { moves, value, mean: value, ..*best })
    }

    /// The side that leads by far. Or one that is far behind and still holds a draw, since its attack
    /// may well be worth more.
    pub(super) fn find_attacker(&mut self, value: Value) -> Option<Color> {
        let (lead, least) = match value.0.abs() > LEVEL {
            true => (value.0, FAR_AHEAD),
            false => (-self.raw_evaluation().0, FAR_BEHIND),
        };
        (lead.abs() > least).then(|| if lead > 0 { self.us() } else { !self.us() })
    }

    fn grow(&mut self, tree: &mut ProofTree, effort: Effort) {
        let share = self.root.nodes() / effort.nodes_per_expansion;
        while tree.is_open(effort.cost_limit) && tree.expansions < share && !self.stopped {
            let before = tree.expansions;
            tree.grow(self.nodes_until_poll().min(share - before), effort.cost_limit);
            self.nodes += tree.expansions - before;
            self.poll();
        }
    }

    /// With the proof in the TT, later iterations look for a quicker mate, and later moves follow it.
    fn store_mate(&self, position: &Chess, attacker: Color, mv: Move, plies: usize) {
        let value = mate_for(position.side_to_move(), attacker, plies);
        let bound = if value.is_win() { Bound::Lower } else { Bound::Upper };
        let depth = Depth(plies as i32);
        let entry = Entry { mv: Some(mv), value, eval: None, depth, bound, pv: false };
        self.tt.store(tt_key_of(position), 0, entry);
    }

    /// Whether the side to move has a crushing lead. Its moves are not pruned for material.
    #[inline(always)]
    pub(super) fn seeks_mate(&self, node: &Node) -> bool {
        node.alpha > CRUSHING && self.assumes().leads_end_in_mate
    }

    /// Whether its opponent has. Material that it has just won is no reason to stop searching.
    #[inline(always)]
    pub(super) fn fears_mate(&self, node: &Node) -> bool {
        node.beta < -CRUSHING && self.assumes().leads_end_in_mate
    }

    /// Forcing moves are searched deepest, also wherever captures are forced. It is called with the move made.
    #[inline(always)]
    pub(super) fn reduction_by_replies(&self, node: &Node) -> i32 {
        let weight = match self.position.forces_captures() {
            true => lmr_forced_replies(),
            false if self.seeks_mate(node) => lmr_replies(),
            false => return 0,
        };
        weight * (log(self.count_moves()) - log(3))
    }
}

/// What the attacker's mate is worth to `side`.
fn mate_for(side: Color, attacker: Color, plies: usize) -> Value {
    if side == attacker { Value::mate_at(plies) } else { -Value::mate_at(plies) }
}
