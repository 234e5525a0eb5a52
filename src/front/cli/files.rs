//! Opening the files that users name, and replacing them in one step.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;

use crate::support::text::Encoding;
use crate::support::{archive, files};

const BUFFER: usize = 1 << 16;

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    Ok(Box::new(BufReader::with_capacity(BUFFER, open_unbuffered(path)?)))
}

/// The same as text, unpacked if it is an archive.
pub(super) fn open_text(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    open_encoded(path, Encoding::default())
}

/// The same, for files that are in `encoding` unless they have a byte order mark.
pub(super) fn open_encoded(path: &Path, encoding: Encoding) -> anyhow::Result<Box<dyn BufRead>> {
    let text = archive::unpack(open_unbuffered(path)?, encoding, u64::MAX);
    Ok(text.with_context(|| format!("cannot read {}", path.display()))?)
}

fn open_unbuffered(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?))
}

/// Writes a file, which appears whole or not at all.
pub(super) fn replace(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    files::replace(path, content.as_ref()).with_context(|| cannot_write(path))
}

/// The same for a file that must not exist yet.
pub(super) fn create(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    files::create(path, content.as_ref()).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
