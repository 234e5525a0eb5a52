//! The `--net` flag.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use crate::engine::eval::Network;

/// The network in a file, the built-in one by default, or none for `none`.
pub(super) fn choose(path: Option<&Path>) -> anyhow::Result<Option<Arc<Network>>> {
    let load =
        |path| Network::choose(path).with_context(|| format!("cannot use {}", path.display()));
    path.map_or_else(|| Ok(Some(Network::embedded())), load)
}
