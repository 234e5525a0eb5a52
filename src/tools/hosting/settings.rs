//! What the command line decides.

use std::path::PathBuf;
use std::time::Duration;

use super::refusal::Refusal;
use crate::rules::variant::{Variant, Variants};

pub(crate) struct Settings {
    pub host: String,
    pub port: u16,
    pub allowed_hosts: Vec<String>,
    pub data: PathBuf,
    pub max_games: usize,
    pub engine_threads: usize,
    pub analysis_threads: usize,
    /// The folders of tablebases for analysis, written like `PATH`.
    pub syzygy: Option<String>,
    /// How long a game stays in memory with nobody connected.
    pub idle: Duration,
    pub variants: Variants,
    /// The variant of a new game that names none.
    pub usual_variant: Variant,
}

impl Settings {
    /// The variant that a request names, or else the usual one.
    pub(crate) fn variant(&self, name: Option<&str>) -> Result<Variant, Refusal> {
        let named = name.map(|name| self.variants.get(name).map_err(Refusal::bad_request));
        named.unwrap_or_else(|| Ok(self.usual_variant.clone()))
    }
}
