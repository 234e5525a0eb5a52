//! The file that a match's games go to.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// A new file that holds whole games only. If it never gets one, it is removed again.
pub(super) struct PgnFile {
    path: PathBuf,
    file: File,
    length: u64,
}

impl PgnFile {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        if path == "-" {
            bail!("--pgn needs a file, since the result goes to standard output");
        }
        match File::create_new(path) {
            Ok(file) => Ok(Self { path: path.into(), file, length: 0 }),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("{} exists already; give --pgn a new name", path.display())
            }
            Err(error) => Err(error).with_context(|| format!("cannot create {}", path.display())),
        }
    }

    /// Writes a game straight through, so that it is kept however the program ends.
    pub fn append(&mut self, game: &str) -> anyhow::Result<()> {
        if let Err(error) = self.file.write_all(game.as_bytes()) {
            // A full disk may have taken part of it.
            let _ = self.file.set_len(self.length);
            return Err(error).with_context(|| format!("cannot write to {}", self.path.display()));
        }
        self.length += game.len() as u64;
        Ok(())
    }
}

impl Drop for PgnFile {
    fn drop(&mut self) {
        if self.length == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }
}
