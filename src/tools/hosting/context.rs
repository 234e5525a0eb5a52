//! What all games and analyses share.

use std::sync::Arc;
use std::time::Instant;

use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::engine::Engines;
use super::limits::{ANALYSIS_PAGES, ANALYSIS_SLICE, FILES_AT_ONCE};
use super::refusal::Refusal;
use super::settings::Settings;
use super::store::Store;

pub(crate) struct Context {
    pub settings: Settings,
    pub store: Store,
    pub engines: Engines,
    pub analysis: AnalysisPool,
    /// Tells this run of the server from every other.
    pub run: u64,
    pub started: Instant,
}

impl Context {
    pub fn new(settings: Settings, store: Store) -> Self {
        let engines = Engines::new(settings.engine_threads);
        let analysis = AnalysisPool::new(settings.analysis_threads);
        Self { settings, store, engines, analysis, run: rand::random(), started: Instant::now() }
    }
}

/// What all analysis shares. Games have threads of their own, and never wait for these.
pub(crate) struct AnalysisPool {
    /// A search holds one permit. They are handed out in the order asked for.
    threads: Arc<Semaphore>,
    pages: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl AnalysisPool {
    fn new(threads: usize) -> Self {
        let [threads, pages, files] =
            [threads, ANALYSIS_PAGES, FILES_AT_ONCE].map(|count| Arc::new(Semaphore::new(count)));
        Self { threads, pages, files }
    }

    /// For one thread that is to search. Call it within the runtime.
    pub fn turns(&self) -> Turns {
        Turns { threads: Arc::clone(&self.threads), runtime: Handle::current(), held: None }
    }

    pub fn admit_page(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let refusal = Refusal::AnalysisBusy(ANALYSIS_PAGES, "pages that analyse");
        Arc::clone(&self.pages).try_acquire_owned().or(Err(refusal))
    }

    pub fn admit_file(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let refusal = Refusal::AnalysisBusy(FILES_AT_ONCE, "imports and exports");
        Arc::clone(&self.files).try_acquire_owned().or(Err(refusal))
    }
}

/// One thread's right to search, which it shares with the others by turns.
pub(crate) struct Turns {
    threads: Arc<Semaphore>,
    runtime: Handle,
    /// And since when.
    held: Option<(OwnedSemaphorePermit, Instant)>,
}

impl Turns {
    /// Waits for the right to search. After a whole slice, the others go first.
    pub fn wait(&mut self) {
        self.held.take_if(|(_, since)| since.elapsed() >= ANALYSIS_SLICE);
        if self.held.is_none() {
            let permit = self.runtime.block_on(Arc::clone(&self.threads).acquire_owned());
            self.held = Some((permit.expect("the semaphore is never closed"), Instant::now()));
        }
    }

    pub fn give_up(&mut self) {
        self.held = None;
    }
}
