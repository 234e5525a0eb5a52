//! The variants that this process knows.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use super::errors::value_error;
use crate::rules::variant::{Variant, Variants};

pub(super) fn known() -> MutexGuard<'static, Variants> {
    static KNOWN: LazyLock<Mutex<Variants>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn named(name: &str) -> PyResult<Variant> {
    // Most programs need no other, and so need not wait for them all to be built.
    if name == Variant::Chess.name() {
        return Ok(Variant::Chess);
    }
    known().get(name).map_err(value_error)
}

/// The name of every variant.
#[pyfunction]
pub(super) fn variant_names() -> Vec<String> {
    known().names().into_iter().map(String::from).collect()
}

/// Adds the variants of a file, and returns a message for each part that it refused.
#[pyfunction]
pub(super) fn load_variants(path: PathBuf) -> PyResult<Vec<String>> {
    Ok(known().load(path).map_err(value_error)?.iter().map(ToString::to_string).collect())
}
