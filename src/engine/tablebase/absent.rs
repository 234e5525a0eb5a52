//! Takes the adapter's place in a build without the `syzygy` feature.

use std::io;
use std::path::Path;

use super::error::TablebaseError;
use super::wdl::{Dtz, Probe, Wdl};
use crate::rules::chess::Chess;

#[derive(Default)]
pub(super) struct Tables {}

impl Tables {
    pub fn add_folder(&mut self, _: &Path) -> io::Result<(usize, Vec<TablebaseError>)> {
        Err(io::Error::other("this build has no Syzygy support"))
    }

    pub fn most_pieces(&self) -> u32 {
        0
    }

    pub fn wdl(&self, _: &Chess) -> Probe<Wdl> {
        Ok(None)
    }

    pub fn dtz(&self, _: &Chess) -> Probe<Dtz> {
        Ok(None)
    }
}
