//! A game as a tree of moves, which is easier to edit than PGN's nested lines.

use super::line::{Line, LineId, Ply};
use super::record::Record;
use crate::rules::board::Move;
use crate::rules::position::Position;

/// The nodes are a flat list, so that no depth of nesting makes anything recurse. A node comes
/// after its parent, and the first of its siblings continues the line.
#[derive(Default)]
pub(crate) struct MoveTree {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub nodes: Vec<Node>,
}

pub(crate) struct Node {
    /// `None` for a move from the starting position.
    pub parent: Option<usize>,
    /// The comments before the move, as a variation may begin with.
    pub preface: Vec<String>,
    /// It has no variations of its own: they are its siblings.
    pub ply: Ply,
}

impl MoveTree {
    pub fn of(record: &Record) -> Self {
        let mut tree = Self { comments: record.main_line().comments().into(), nodes: Vec::new() };
        let mut pending = vec![(None, &[][..], record.main_line())];
        while let Some((mut parent, mut preface, line)) = pending.pop() {
            for ply in line.plies() {
                let node = tree.push(parent, ply.mv());
                node.preface = std::mem::take(&mut preface).into();
                ply.nags().iter().for_each(|&nag| node.ply.add_nag(nag));
                let variations = ply.variations().iter().map(|&id| record.line(id));
                let moveless = variations.clone().filter(|line| line.plies().is_empty());
                for comment in ply.comments().iter().chain(moveless.flat_map(Line::comments)) {
                    node.ply.add_comment(comment);
                }
                pending.extend(variations.rev().map(|line| (parent, line.comments(), line)));
                parent = Some(tree.nodes.len() - 1);
            }
        }
        tree
    }

    /// Adds a move, which must be legal after `parent`.
    pub fn push(&mut self, parent: Option<usize>, mv: Move) -> &mut Node {
        self.nodes.push_mut(Node { parent, preface: Vec::new(), ply: Ply::new(mv) })
    }

    /// Replaces the moves of `record`, which has the tree's starting position.
    pub fn write_to(self, record: &mut Record) {
        record.lines = vec![Line::default()];
        self.comments.iter().for_each(|comment| record.lines[0].last_notes().append(comment));
        // For the start and then each node: its line, and the index there of the move after it.
        let mut places = vec![(0, 0)];
        for Node { parent, preface, ply } in self.nodes {
            let (mut line, index) = places[parent.map_or(0, |parent| parent + 1)];
            let new = record.lines.len();
            if let Some(sibling) = record.lines[line].plies.get_mut(index) {
                sibling.notes.edit().variations.push(LineId(new));
                record.lines.push(Line::default());
                line = new;
            }
            let moves = &mut record.lines[line];
            preface.iter().for_each(|comment| moves.last_notes().append(comment));
            moves.plies.push(ply);
            places.push((line, moves.plies.len()));
        }
        record.end = record.start.clone();
        for ply in &record.lines[0].plies {
            record.end.make(ply.mv());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_a_tree(movetext: &str) -> String {
        let mut record: Record = movetext.parse().unwrap();
        MoveTree::of(&record).write_to(&mut record);
        let text = record.to_string();
        text.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn variations_comments_and_glyphs_survive() {
        let text = "{ Start } 1. e4 $1 { Best } ( { Or } 1. d4 d5 ( 1... Nf6 2. c4 ) 2. c4 ) \
                    ( 1. c4 ) 1... e5 ( 1... -- ) 2. Nf3 *";
        assert_eq!(through_a_tree(text), text);
    }

    #[test]
    fn a_variation_of_a_first_move_becomes_a_sibling() {
        assert_eq!(
            through_a_tree("1. e4 (1. d4 (1. c4)) ({Only words}) (1. g3) *"),
            "1. e4 { Only words } ( 1. d4 ) ( 1. c4 ) ( 1. g3 ) *"
        );
    }
}
