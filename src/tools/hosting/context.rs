//! What all games and analyses share.

use std::time::Instant;

use super::engine::Engines;
use super::pool::AnalysisPool;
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
