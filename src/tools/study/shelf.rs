//! The analyses on disk, and the few that were last used in memory. Every call may wait for the disk.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::edit::{Edit, Plan};
use super::notebook::Notebook;
use super::record::{Origin, Revision};
use super::view;
use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::{ANALYSES, ANALYSIS_BYTES, OPEN_ANALYSES};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::secret::AnalysisId;
use crate::tools::hosting::store::{Journal, Stored};

pub(crate) struct Shelf {
    context: Arc<Context>,
    /// The one that was used last is last.
    open: Vec<Open>,
    /// So that neither a list nor a page that asks for news reads a file twice.
    summaries: HashMap<AnalysisId, Value>,
}

struct Open {
    id: AnalysisId,
    book: Notebook,
    journal: Journal,
}

impl Shelf {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, open: Vec::new(), summaries: HashMap::new() }
    }

    /// One that exists is left as it is.
    pub fn create(&mut self, id: AnalysisId, origin: Origin) -> Result<(), Refusal> {
        match self.open(id) {
            Err(Refusal::NoSuchAnalysis) => {}
            found => return found.map(drop),
        }
        let Context { store, settings, .. } = &*self.context;
        if store.count::<AnalysisId>()? >= ANALYSES {
            return Err(Refusal::TooManyAnalyses);
        }
        let document = origin.document.checked(&settings.variants)?;
        store.create(id, &Origin { document, ..origin })?;
        Ok(())
    }

    pub fn remove(&mut self, id: AnalysisId) -> Result<(), Refusal> {
        self.open.retain(|open| open.id != id);
        self.summaries.remove(&id);
        Ok(self.context.store.remove(id)?)
    }

    pub fn summary(&mut self, id: AnalysisId) -> Result<&Value, Refusal> {
        if !self.summaries.contains_key(&id) {
            let summary = view::summary(&self.open(id)?.book);
            self.summaries.insert(id, summary);
        }
        Ok(&self.summaries[&id])
    }

    /// Null if nothing has happened `since`.
    pub fn news(&mut self, id: AnalysisId, since: Option<usize>) -> Result<Value, Refusal> {
        if self.summary(id)?["revision"] == json!(since) {
            return Ok(Value::Null);
        }
        Ok(view::news(&self.open(id)?.book, since))
    }

    pub fn edit(
        &mut self,
        id: AnalysisId,
        edit: Edit,
        since: Option<usize>,
    ) -> Result<Value, Refusal> {
        let context = Arc::clone(&self.context);
        self.summaries.remove(&id);
        let open = self.open(id)?;
        let Plan { revision, node } = edit.plan(&open.book, &context.settings.variants)?;
        let made = revision.map(|revision| open.commit(revision)).transpose()?;
        Ok(json!({ "made": made, "node": node, "news": view::news(&open.book, since) }))
    }

    pub fn pgn(&mut self, id: AnalysisId) -> Result<String, Refusal> {
        self.open(id)?.book.visible().pgn(&self.context.settings.variants)
    }

    fn open(&mut self, id: AnalysisId) -> Result<&mut Open, Refusal> {
        let open = match self.open.iter().position(|open| open.id == id) {
            Some(index) => self.open.remove(index),
            None => {
                let (journal, stored) = self.context.store.load(id)?;
                Open { id, book: replay(stored).map_err(Refusal::UnreadableAnalysis)?, journal }
            }
        };
        if self.open.len() == OPEN_ANALYSES {
            self.open.remove(0);
        }
        Ok(self.open.push_mut(open))
    }
}

impl Open {
    /// The only way that an analysis changes: on disk first. Gives the revision's number.
    fn commit(&mut self, revision: Revision) -> Result<usize, Refusal> {
        if self.journal.length() + json!(revision).to_string().len() as u64 > ANALYSIS_BYTES {
            return Err(Refusal::AnalysisFull);
        }
        self.journal.append(&[&revision])?;
        self.book.apply(revision).map_err(Refusal::UnreadableAnalysis)?;
        Ok(self.book.revision())
    }
}

fn replay(stored: Stored<AnalysisId>) -> Result<Notebook, String> {
    let mut book = Notebook::new(stored.start)?;
    for (line, revision) in stored.records {
        book.apply(revision).map_err(|why| format!("line {line}: {why}"))?;
    }
    Ok(book)
}
