//! Writing files that must never be seen half-written.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Gives a file this content in one step. After a failure or a kill it has its old content.
pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = draft(path)?;
    file.write_all(content)?;
    file.commit()
}

/// The new content of a file, which takes its place on `commit` and is discarded otherwise.
pub(crate) fn draft(path: &Path) -> io::Result<AtomicWriteFile> {
    // Renaming over a link, a device or a pipe would remove it.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    AtomicWriteFile::open(path)
}
