//! What the command line decides.

use std::path::PathBuf;
use std::time::Duration;

use crate::rules::variant::{Variant, Variants};

pub(crate) struct Settings {
    pub host: String,
    pub port: u16,
    pub allowed_hosts: Vec<String>,
    pub data: PathBuf,
    pub max_games: usize,
    pub engine_threads: usize,
    /// How long a game stays in memory with nobody connected.
    pub idle: Duration,
    pub variants: Variants,
    /// The variant of a new game that names none.
    pub usual_variant: Variant,
}
