//! The flags that name a network.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};

use crate::engine::eval::{FeatureSet, Network};
use crate::rules::variant::Variant;

/// The network in a file, the variant's built-in one by default, or none for `none`.
pub(super) fn choose(
    path: Option<&Path>,
    variant: &Variant,
) -> anyhow::Result<Option<Arc<Network>>> {
    let Some(path) = path else { return Ok(Network::built_in_for(&variant.start())) };
    let load = || {
        let (network, wanted) = (Network::choose(path)?, FeatureSet::of(variant));
        if let Some(Network { features, .. }) = network.as_deref() {
            let (name, wanted_name) = (features.name(), wanted.name());
            ensure!(name == wanted_name, "the network is for {name}, not {wanted_name}");
            ensure!(*features == wanted, "the pieces of {name} have changed since it was trained");
        }
        Ok(network)
    };
    load().with_context(|| format!("cannot use {}", path.display()))
}
