//! The program's own file, and writing files that must never be seen half-written.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use atomic_write_file::AtomicWriteFile;

/// The file of the Python module, if that is what runs the program.
pub(crate) static MODULE: OnceLock<PathBuf> = OnceLock::new();

/// The file that holds this program's code.
pub(crate) fn own_code() -> io::Result<PathBuf> {
    MODULE.get().cloned().map_or_else(std::env::current_exe, Ok)
}

/// Gives a file this content in one step. After a failure or a kill it has its old content.
pub(crate) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = draft(path)?;
    file.write_all(content)?;
    file.commit()
}

/// Makes a file with this content in one step. It is an error if the name is taken.
pub(crate) fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    // The default would be a file that only its owner can read.
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file.persist_noclobber(&path).map(drop)?)
}

/// The new content of a file, which takes its place on `commit` and is discarded otherwise.
pub(crate) fn draft(path: &Path) -> io::Result<AtomicWriteFile> {
    // Renaming over a link, a device or a pipe would remove it.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if let Ok(found) = path.symlink_metadata() {
        if !found.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        // A rename asks only the folder for permission.
        if found.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        File::options().append(true).open(&path)?;
    }
    AtomicWriteFile::open(path)
}
