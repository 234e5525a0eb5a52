//! What all analysis shares. Games have threads of their own, and never wait for these.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::limits::{ANALYSIS_PAGES, FILES_AT_ONCE};
use super::refusal::Refusal;

pub(crate) struct AnalysisPool {
    /// A search holds one permit. They are handed out in the order asked for.
    pub(crate) threads: Arc<Semaphore>,
    pages: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl AnalysisPool {
    pub fn new(threads: usize) -> Self {
        let [threads, pages, files] =
            [threads, ANALYSIS_PAGES, FILES_AT_ONCE].map(|count| Arc::new(Semaphore::new(count)));
        Self { threads, pages, files }
    }

    pub(crate) fn admit_page(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let refusal = Refusal::AnalysisBusy(ANALYSIS_PAGES, "pages that analyse");
        Arc::clone(&self.pages).try_acquire_owned().or(Err(refusal))
    }

    pub fn admit_file(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let refusal = Refusal::AnalysisBusy(FILES_AT_ONCE, "imports and exports");
        Arc::clone(&self.files).try_acquire_owned().or(Err(refusal))
    }
}
