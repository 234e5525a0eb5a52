//! Decides what an edit leads to, in the analysis as it is now. It changes nothing.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::document::{MoveReview, Node};
use super::line::read_coordinates;
use super::notebook::Notebook;
use super::record::{Change, Place, Revision, timestamp};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variants};
use crate::tools::hosting::limits::{REVIEW_PLIES, TITLE_CHARACTERS, TREE_MOVES};
use crate::tools::hosting::refusal::Refusal;

/// What a user can do.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Edit {
    Play {
        after: Option<usize>,
        moves: Vec<String>,
    },
    Delete {
        node: usize,
    },
    Promote {
        node: usize,
    },
    /// `from` is what the writer saw there.
    Comment {
        place: Place,
        from: Vec<String>,
        to: Vec<String>,
    },
    Rename {
        name: String,
    },
    /// A verdict for each move up to `node`.
    Review {
        node: usize,
        summary: Value,
        verdicts: Vec<MoveReview>,
    },
    Undo {
        revision: usize,
    },
}

pub(super) struct Plan {
    /// `None` if things already are as the edit would have them.
    pub revision: Option<Revision>,
    /// Where its effect is seen.
    pub node: Option<usize>,
}

impl Edit {
    pub(super) fn plan(self, book: &Notebook, variants: &Variants) -> Result<Plan, Refusal> {
        let mut node = self.subject();
        book.check(node).map_err(Refusal::BadRequest)?;
        let mut planner = Planner { book, changes: Vec::new(), next_node: book.standings.len() };
        let mut undoes = None;
        match self {
            Self::Play { after, moves } => node = planner.play(after, &moves, variants)?,
            Self::Delete { node } => planner.set_deleted(node, true),
            Self::Promote { node } => planner.promote(node),
            Self::Comment { place, from, to } => {
                planner.restore_path(place.node());
                planner.reword(place, &from, &to);
            }
            Self::Rename { name } => planner.rename(name.trim())?,
            Self::Review { node, summary, verdicts } => {
                planner.review(node, summary, verdicts, variants)?;
            }
            Self::Undo { revision } => (node, undoes) = (planner.undo(revision)?, Some(revision)),
        }
        let changes = planner.changes;
        let revision = (!changes.is_empty()).then(|| Revision { at: timestamp(), undoes, changes });
        Ok(Plan { revision, node })
    }

    fn subject(&self) -> Option<usize> {
        match *self {
            Self::Play { after, .. } => after,
            Self::Delete { node } | Self::Promote { node } | Self::Review { node, .. } => {
                Some(node)
            }
            Self::Comment { place, .. } => place.node(),
            Self::Rename { .. } | Self::Undo { .. } => None,
        }
    }
}

struct Planner<'a> {
    book: &'a Notebook,
    changes: Vec<Change>,
    next_node: usize,
}

impl Planner<'_> {
    fn set_deleted(&mut self, node: usize, deleted: bool) {
        if self.book.standings[node].deleted != deleted {
            self.changes.push(if deleted {
                Change::Delete { node }
            } else {
                Change::Restore { node }
            });
        }
    }

    /// Work on a move that another page has just deleted brings it back.
    fn restore_path(&mut self, node: Option<usize>) {
        self.book.path(node).into_iter().for_each(|step| self.set_deleted(step, false));
    }

    fn play(
        &mut self,
        after: Option<usize>,
        moves: &[String],
        variants: &Variants,
    ) -> Result<Option<usize>, Refusal> {
        self.restore_path(after);
        let mut position = self.book.document.start.position(variants)?;
        for step in self.book.path(after) {
            self.advance(&mut position, step)?;
        }
        self.extend(after, position, moves.iter().map(String::as_str))
    }

    fn advance(&self, position: &mut AnyPosition, node: usize) -> Result<(), Refusal> {
        position.make(read_coordinates(position, &self.book.document.nodes[node].coordinates)?);
        Ok(())
    }

    /// Follows the moves as far as the tree has them, adds the rest, and gives the last.
    fn extend<'m>(
        &mut self,
        mut parent: Option<usize>,
        mut position: AnyPosition,
        moves: impl Iterator<Item = &'m str>,
    ) -> Result<Option<usize>, Refusal> {
        for text in moves {
            let mv = read_coordinates(&position, text)?;
            let new = Node::new(parent, &position, mv);
            let nodes = &self.book.document.nodes;
            let known =
                self.book.children(parent).find(|&it| nodes[it].coordinates == new.coordinates);
            parent = Some(known.map_or_else(|| self.add(new), Ok)?);
            position.make(mv);
        }
        Ok(parent)
    }

    fn add(&mut self, new: Node) -> Result<usize, Refusal> {
        let node = self.next_node;
        self.next_node += 1;
        let what = "moves in an analysis, with the deleted ones";
        Refusal::unless_within(self.next_node, TREE_MOVES, what)?;
        self.changes.push(Change::Add { node, new: new.into() });
        Ok(node)
    }

    fn promote(&mut self, node: usize) {
        let Notebook { document, standings, .. } = self.book;
        let rivals = self.book.children(document.nodes[node].parent).filter(|&it| it != node);
        let from = standings[node].rank;
        if rivals.map(|rival| standings[rival].rank).any(|rank| rank < from) {
            // Each revision's is lower than all before it, so no two are ever level.
            self.changes.push(Change::Rank { node, from, to: -1 - self.book.revision() as i64 });
        }
    }

    /// Comments that the writer has not seen stay, ahead of the new ones.
    fn reword(&mut self, place: Place, seen: &[String], wanted: &[String]) {
        let from = self.book.words(place);
        let to: Vec<_> = if from == seen {
            wanted.into()
        } else {
            let [present, seen, kept] = [from, seen, wanted].map(HashSet::<_>::from_iter);
            let staying = from.iter().filter(|it| !seen.contains(it) || kept.contains(it));
            let new = wanted.iter().filter(|it| !seen.contains(it) && !present.contains(it));
            staying.chain(new).cloned().collect()
        };
        if to != from {
            self.changes.push(Change::Words { place, from: from.into(), to });
        }
    }

    fn rename(&mut self, name: &str) -> Result<(), Refusal> {
        Refusal::unless_within(name.chars().count(), TITLE_CHARACTERS, "characters in a name")?;
        if name != self.book.name {
            self.changes.push(Change::Name { from: self.book.name.clone(), to: name.into() });
        }
        Ok(())
    }

    /// Notes each verdict, and adds the better lines as variations.
    fn review(
        &mut self,
        last: usize,
        summary: Value,
        verdicts: Vec<MoveReview>,
        variants: &Variants,
    ) -> Result<(), Refusal> {
        let path = self.book.path(Some(last));
        Refusal::unless_within(path.len(), REVIEW_PLIES, "half-moves in a review")?;
        if path.len() != verdicts.len() {
            return Err(Refusal::bad_request("a review needs one verdict for each move"));
        }
        let mut position = self.book.document.start.position(variants)?;
        for (&node, verdict) in path.iter().zip(&verdicts) {
            let parent = self.book.document.nodes[node].parent;
            self.extend(parent, position.clone(), verdict.better_line())?;
            self.advance(&mut position, node)?;
        }
        self.changes
            .push(Change::Review { summary, verdicts: path.into_iter().zip(verdicts).collect() });
        Ok(())
    }

    /// Takes back as much of a revision as nothing later has built on.
    fn undo(&mut self, revision: usize) -> Result<Option<usize>, Refusal> {
        let book = self.book;
        let changes = revision.checked_sub(1).and_then(|index| book.history.get(index));
        let unknown = || Refusal::BadRequest(format!("this analysis has no revision {revision}"));
        changes.ok_or_else(unknown)?.iter().rev().for_each(|change| self.reverse(change));
        Ok(self.changes.iter().filter_map(Change::node).max())
    }

    fn reverse(&mut self, change: &Change) {
        match *change {
            Change::Add { node, .. } if self.is_bare(node) => self.set_deleted(node, true),
            Change::Restore { node } => self.set_deleted(node, true),
            Change::Delete { node } => self.set_deleted(node, false),
            Change::Rank { node, from, to } if self.book.standings[node].rank == to => {
                self.changes.push(Change::Rank { node, from: to, to: from });
            }
            Change::Words { place, ref from, ref to } => self.reword(place, to, from),
            Change::Name { ref from, ref to } if self.book.name == *to => {
                self.changes.push(Change::Name { from: to.clone(), to: from.clone() });
            }
            Change::Add { .. }
            | Change::Rank { .. }
            | Change::Name { .. }
            | Change::Review { .. } => {}
        }
    }

    /// Whether it has no comment, and no move after it but the one that this plan has just deleted.
    fn is_bare(&self, node: usize) -> bool {
        let Node { preface, comments, .. } = &self.book.document.nodes[node];
        let is_going =
            |child| matches!(self.changes.last(), Some(&Change::Delete { node }) if node == child);
        preface.is_empty() && comments.is_empty() && self.book.children(Some(node)).all(is_going)
    }
}
