//! Appending to a file, so that it holds only whole entries.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

/// What an entry must outlast once it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outlast {
    Kill,
    PowerCut,
}

pub(crate) struct Appender {
    pub file: File,
    outlast: Outlast,
    /// The bytes of an entry that was cut short. They stay until an entry takes their place.
    torn: Option<Range<u64>>,
}

impl Appender {
    pub fn new(file: File, outlast: Outlast) -> Self {
        Self { file, outlast, torn: None }
    }

    /// Has the next entry replace the file's last bytes.
    pub fn mark_torn(&mut self, bytes: Range<u64>) {
        self.torn = Some(bytes).filter(|bytes| !bytes.is_empty());
    }

    /// After an error, no part of the entry counts.
    pub fn append(&mut self, entry: &str) -> io::Result<()> {
        let found = self.file.metadata()?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&found) == 0 {
            return Err(io::Error::other("another program has removed or replaced it"));
        }
        if let Some(torn) = &self.torn {
            if found.len() != torn.end {
                return Err(io::Error::other("another program has changed it"));
            }
            self.file.set_len(torn.start)?;
            self.torn = None;
        }
        let end = self.file.seek(SeekFrom::End(0))?;
        let written = self.write(entry);
        // A full disk may have taken part of it.
        if written.is_err() && self.file.set_len(end).is_err() {
            self.mark_torn(end..self.file.metadata()?.len());
        }
        written
    }

    fn write(&mut self, entry: &str) -> io::Result<()> {
        self.file.write_all(entry.as_bytes())?;
        if self.outlast == Outlast::PowerCut { self.file.sync_data() } else { Ok(()) }
    }
}
