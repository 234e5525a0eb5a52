//! Why tablebases could not be used.

use std::io;
use std::path::PathBuf;

/// Why a folder of Syzygy tables was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TablebaseError {
    /// The folder cannot be listed, or this build lacks the `syzygy` feature.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    /// The file has a table's extension, but not its name or size.
    #[error("{} is left out: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    /// The folder holds no `.rtbw` or `.rtbz` file.
    #[error("found 0 Syzygy files in {}", .0.display())]
    Empty(PathBuf),
}
