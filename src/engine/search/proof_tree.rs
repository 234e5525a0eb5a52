//! Proof-number search. It knows nothing of material, and always works where the fewest replies are
//! left to refute. So it finds long forcing mates that alpha-beta reduces or prunes.

use std::ops::Range;

use super::units::MAX_PLY;
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::position::Position;

/// The tree stops growing here, at 12 MB.
const MOST_NODES: usize = 1_000_000;
const PROVED: u32 = 0;
pub(super) const REFUTED: u32 = 1 << 20;
/// What each ply adds to a proof number, so that endless checks do not look cheap.
const PLY_COST: u32 = 1;

#[derive(Clone, Copy)]
struct Node {
    /// The move that leads here.
    mv: Move,
    /// None until it is expanded.
    child_count: u16,
    first_child: u32,
    /// The proof number: about how many replies are still to be met with a mate.
    cost: u32,
}

impl Node {
    fn leaf(mv: Move, cost: u32) -> Self {
        Self { mv, child_count: 0, first_child: 0, cost }
    }

    fn children(self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

/// The search for one side's mate, whichever side is to move.
pub(super) struct ProofTree {
    pub attacker: Color,
    /// The positions whose moves have been listed.
    pub expansions: u64,
    nodes: Vec<Node>,
    position: Chess,
    /// The keys of the positions before that one.
    keys: Vec<u64>,
}

impl ProofTree {
    /// Only `moves` are tried at the root, and there must be some.
    pub fn new(attacker: Color, root: &Chess, earlier_keys: &[u64], moves: &[Move]) -> Self {
        let (nodes, keys) = (vec![Node::leaf(Move::NULL, 1)], earlier_keys.to_vec());
        let mut tree = Self { attacker, expansions: 0, nodes, position: root.clone(), keys };
        tree.keys.push(root.key());
        tree.expand(0, moves, 0);
        tree.update(0);
        tree.keys.pop();
        tree
    }

    /// Whether more work could still find the mate, with a proof number below `limit`.
    pub fn is_open(&self, limit: u32) -> bool {
        (PROVED + 1..limit).contains(&self.nodes[0].cost) && self.nodes.len() < MOST_NODES
    }

    /// Goes on for at most so many more expansions.
    pub fn grow(&mut self, expansions: u64, limit: u32) {
        self.descend(0, 0, limit, self.expansions + expansions);
    }

    pub fn is_proved(&self) -> bool {
        self.nodes[0].cost == PROVED
    }

    /// The longest line of a finished proof. `visit` hears of each position in the proof, with its
    /// move and the plies from there to mate.
    pub fn proof(&mut self, visit: &mut impl FnMut(&Chess, Move, usize)) -> Vec<Move> {
        self.reversed_line(0, visit).into_iter().rev().collect()
    }

    /// Works below a node until its cost reaches `limit`, at which some other node is cheaper.
    fn descend(&mut self, index: usize, ply: usize, limit: u32, last_expansion: u64) {
        self.keys.push(self.position.key());
        if self.nodes[index].child_count == 0 {
            self.expand(index, &self.position.moves(), ply);
        }
        loop {
            let (child, rival) = self.update(index);
            let cost = self.nodes[index].cost;
            let is_spent = self.expansions >= last_expansion || self.nodes.len() >= MOST_NODES;
            if cost == PROVED || cost >= limit || is_spent {
                break;
            }
            let Node { mv, cost: child_cost, .. } = self.nodes[child];
            // The slack spares it from changing between two moves at every step.
            let child_limit = (limit - (cost - child_cost)).min(rival + rival / 8 + 1);
            let undo = self.position.make(mv);
            self.descend(child, ply + 1, child_limit, last_expansion);
            self.position.unmake(mv, undo);
        }
        self.keys.pop();
    }

    /// The attacker needs one move to mate, and against the defender all must. It returns the
    /// cheapest child that is not proved, and the cost at which the attacker would prefer another.
    fn update(&mut self, index: usize) -> (usize, u32) {
        let children = self.nodes[index].children();
        let (mut cheapest, mut least, mut rival) = (children.start, REFUTED, REFUTED);
        let (mut sum, mut has_mate) = (0, false);
        for (child, &Node { cost, .. }) in children.clone().zip(&self.nodes[children]) {
            (sum, has_mate) = (sum + cost, has_mate || cost == PROVED);
            if cost != PROVED {
                rival = rival.min(least.max(cost));
                (cheapest, least) = if cost < least { (child, cost) } else { (cheapest, least) };
            }
        }
        let (cost, rival) = match self.is_attacking() {
            true => (if has_mate { PROVED } else { least }, rival),
            false => (sum, REFUTED),
        };
        self.nodes[index].cost =
            if cost == PROVED { PROVED } else { (cost + PLY_COST).min(REFUTED) };
        (cheapest, rival)
    }

    fn expand(&mut self, index: usize, moves: &[Move], ply: usize) {
        self.expansions += 1;
        self.nodes[index].first_child = self.nodes.len() as u32;
        self.nodes[index].child_count = moves.len() as u16;
        for &mv in moves {
            let undo = self.position.make(mv);
            let cost = if ply + 1 < MAX_PLY { self.first_cost() } else { REFUTED };
            self.nodes.push(Node::leaf(mv, cost));
            self.position.unmake(mv, undo);
        }
    }

    /// A mate never needs a repetition, so the first one already counts as a draw.
    fn first_cost(&self) -> u32 {
        let (position, clock) = (&self.position, self.position.halfmove_clock() as usize);
        let replies = if self.is_attacking() { 1 } else { position.count_moves() as u32 };
        if replies == 0 {
            return if position.in_check() { PROVED } else { REFUTED };
        }
        let repeats = self.keys[self.keys.len().saturating_sub(clock)..].contains(&position.key());
        if repeats || clock >= 100 { REFUTED } else { replies }
    }

    /// The attacker takes its quickest proved mate, and the defender the slowest.
    fn reversed_line(
        &mut self,
        index: usize,
        visit: &mut impl FnMut(&Chess, Move, usize),
    ) -> Vec<Move> {
        let mut lines = Vec::new();
        for child in self.nodes[index].children() {
            if let Node { mv, cost: PROVED, .. } = self.nodes[child] {
                let undo = self.position.make(mv);
                lines.push([self.reversed_line(child, visit), vec![mv]].concat());
                self.position.unmake(mv, undo);
            }
        }
        lines.sort_by_key(Vec::len);
        let line = if self.is_attacking() { lines.into_iter().next() } else { lines.pop() }
            .unwrap_or_default();
        if let Some(&mv) = line.last() {
            visit(&self.position, mv, line.len());
        }
        line
    }

    fn is_attacking(&self) -> bool {
        self.position.side_to_move() == self.attacker
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::rules::board::zobrist::scramble;

    /// Edward Lasker against Thomas, London 1912: a queen's sacrifice mates in seven.
    const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -";

    fn grown(root: &Chess, earlier_keys: &[u64], moves: &[Move]) -> ProofTree {
        let mut tree = ProofTree::new(Color::White, root, earlier_keys, moves);
        while tree.is_open(REFUTED) && tree.expansions < 2000 {
            tree.grow(100, REFUTED);
        }
        tree
    }

    fn plies_to_mate(fen: &str) -> Option<usize> {
        let root = Chess::from_fen(fen).unwrap();
        let mut tree = grown(&root, &[], &root.moves());
        tree.is_proved().then(|| tree.proof(&mut |_, _, _| {}).len())
    }

    /// Whether White mates in time against every defence, with the moves that `choices` allows it.
    fn mates(position: &Chess, plies: usize, choices: &dyn Fn(&Chess) -> Vec<Move>) -> bool {
        let mates_after = |mv| {
            let mut next = position.clone();
            next.make(mv);
            plies > 0 && mates(&next, plies - 1, choices)
        };
        match position.side_to_move() {
            Color::White => choices(position).into_iter().any(mates_after),
            Color::Black if position.count_moves() == 0 => position.in_check(),
            Color::Black => position.moves().into_iter().all(mates_after),
        }
    }

    #[test]
    fn every_proof_holds_against_every_defence_and_no_short_mate_is_missed() {
        let start = Chess::from_fen("4k3/2pp1pn1/8/8/8/2N5/3P4/R1BQK2R w K -").unwrap();
        let (mut position, mut proofs) = (start.clone(), 0);
        for step in 0..300 {
            if step % 20 == 0 || position.count_moves() == 0 {
                position = start.clone();
            }
            let (moves, mut choices) = (position.moves(), HashMap::<_, Vec<_>>::new());
            let mut tree = grown(&position, &[], &moves);
            if tree.is_proved() {
                let line =
                    tree.proof(&mut |at, mv, _| choices.entry(at.key()).or_default().push(mv));
                let chosen = |at: &Chess| choices.get(&at.key()).cloned().unwrap_or_default();
                assert!(mates(&position, line.len(), &chosen), "{position}");
                proofs += 1;
            } else {
                assert!(!mates(&position, 3, &Chess::legal_moves), "{position}");
            }
            position.make(moves[scramble(step) as usize % moves.len()]);
        }
        assert!(proofs > 20, "{proofs}");
    }

    #[test]
    fn a_long_forcing_mate_is_found_at_once() {
        assert!(plies_to_mate(KING_HUNT).is_some_and(|plies| (13..=15).contains(&plies)));
    }

    #[test]
    fn neither_stalemate_nor_a_mate_after_fifty_moves_is_a_proof() {
        assert_eq!(plies_to_mate("7k/8/6KP/8/8/8/8/8 w - -"), None);
        let at_clock = |clock| plies_to_mate(&format!("7k/8/6K1/8/8/8/8/R7 b - - {clock} 90"));
        assert_eq!([98, 99].map(at_clock), [Some(2), None]);
    }

    #[test]
    fn a_line_that_repeats_the_game_is_no_proof() {
        let root = Chess::from_fen("7k/8/6K1/8/8/8/8/R7 b - - 9 90").unwrap();
        let (moves, mut next) = (root.moves(), root.clone());
        next.make(moves[0]);
        assert!(!grown(&root, &[next.key(), 1, 2], &moves).is_proved());
    }
}
