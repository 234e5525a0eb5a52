//! An analysis in memory: the sum of its records.

use std::iter::successors;

use serde_json::Value;

use super::document::{Document, Node};
use super::record::{Change, Origin, Place, Revision};

pub(super) struct Notebook {
    /// Its nodes include the deleted ones, in the order in which they came.
    pub document: Document,
    /// One for each node.
    pub standings: Vec<Standing>,
    pub name: String,
    pub review: Option<Value>,
    pub changed: u64,
    /// Of the game as it was first opened.
    pub fingerprint: Option<String>,
    /// What each revision did.
    pub history: Vec<Vec<Change>>,
    /// The revisions that are in force and can be undone, oldest first.
    pub undoable: Vec<usize>,
}

/// A node's place in the tree.
pub(super) struct Standing {
    /// Of siblings, the lowest continues the line.
    pub rank: i64,
    /// That hides all that follows it too.
    pub deleted: bool,
    /// The last one that touched it.
    pub revision: usize,
}

impl Notebook {
    pub fn new(Origin { changed, mut document, review }: Origin) -> Result<Self, String> {
        let fingerprint = document.fingerprint();
        let nodes = std::mem::take(&mut document.nodes);
        let (standings, name, history, undoable) = Default::default();
        let mut book =
            Self { document, standings, name, review, changed, fingerprint, history, undoable };
        nodes.into_iter().try_for_each(|node| book.push(node, 0))?;
        Ok(book)
    }

    pub fn revision(&self) -> usize {
        self.history.len()
    }

    pub fn apply(&mut self, Revision { at, undoes, changes }: Revision) -> Result<(), String> {
        let revision = self.revision() + 1;
        changes.iter().try_for_each(|change| self.make(change, revision))?;
        match self.undoable.iter().rposition(|&earlier| Some(earlier) == undoes) {
            Some(index) => drop(self.undoable.remove(index)),
            None if changes.iter().any(|it| matches!(it, Change::Review { .. })) => {}
            None => self.undoable.push(revision),
        }
        self.history.push(changes);
        self.changed = at;
        Ok(())
    }

    fn make(&mut self, change: &Change, revision: usize) -> Result<(), String> {
        match change {
            Change::Add { node, new } if *node == self.standings.len() => {
                self.push(Node::clone(new), revision)?;
            }
            Change::Add { node, .. } => Err(format!("move {node} is out of order"))?,
            Change::Delete { node } => self.touch(*node, revision)?.1.deleted = true,
            Change::Restore { node } => self.touch(*node, revision)?.1.deleted = false,
            Change::Rank { node, to, .. } => self.touch(*node, revision)?.1.rank = *to,
            Change::Words { place, to, .. } => match *place {
                Place::Start => self.document.comments.clone_from(to),
                Place::Before(node) => self.touch(node, revision)?.0.preface.clone_from(to),
                Place::After(node) => self.touch(node, revision)?.0.comments.clone_from(to),
            },
            Change::Name { to, .. } => self.name.clone_from(to),
            Change::Review { summary, verdicts } => {
                self.review = Some(summary.clone());
                for (node, verdict) in verdicts {
                    self.touch(*node, revision)?.0.review = Some(verdict.clone());
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, node: Node, revision: usize) -> Result<(), String> {
        self.check(node.parent)?;
        self.standings.push(Standing {
            rank: self.standings.len() as i64,
            deleted: false,
            revision,
        });
        self.document.nodes.push(node);
        Ok(())
    }

    fn touch(
        &mut self,
        node: usize,
        revision: usize,
    ) -> Result<(&mut Node, &mut Standing), String> {
        self.check(Some(node))?;
        self.standings[node].revision = revision;
        Ok((&mut self.document.nodes[node], &mut self.standings[node]))
    }

    /// Here and below, `None` is the starting position.
    pub fn check(&self, node: Option<usize>) -> Result<(), String> {
        let unknown = node.filter(|&node| node >= self.standings.len());
        unknown.map_or(Ok(()), |node| Err(format!("this analysis has no move {node}")))
    }

    pub fn words(&self, place: Place) -> &[String] {
        match place {
            Place::Start => &self.document.comments,
            Place::Before(node) => &self.document.nodes[node].preface,
            Place::After(node) => &self.document.nodes[node].comments,
        }
    }

    /// The moves that lead to a node, ending with its own.
    pub fn path(&self, node: Option<usize>) -> Vec<usize> {
        let mut path: Vec<_> = successors(node, |&node| self.document.nodes[node].parent).collect();
        path.reverse();
        path
    }

    /// Those that are not deleted, oldest first.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (parent.map_or(0, |parent| parent + 1)..self.standings.len()).filter(move |&node| {
            self.document.nodes[node].parent == parent && !self.standings[node].deleted
        })
    }

    /// The tree as it is seen: without what is deleted, and with siblings in their order.
    pub fn visible(&self) -> Document {
        let (all, standings) = (&self.document.nodes, &self.standings);
        let mut kept: Vec<_> = (0..all.len()).filter(|&node| !standings[node].deleted).collect();
        kept.sort_by_key(|&node| (all[node].parent, standings[node].rank));
        let mut nodes = Vec::new();
        // Each node that still has its children to add, by its old index and its new one.
        let mut pending = vec![(None, None)];
        while let Some((old, parent)) = pending.pop() {
            let first = kept.partition_point(|&node| all[node].parent < old);
            for &child in kept[first..].iter().take_while(|&&node| all[node].parent == old) {
                pending.push((Some(child), Some(nodes.len())));
                nodes.push(Node { parent, ..all[child].clone() });
            }
        }
        let Document { start, tags, comments, .. } = &self.document;
        Document { start: start.clone(), tags: tags.clone(), comments: comments.clone(), nodes }
    }
}
