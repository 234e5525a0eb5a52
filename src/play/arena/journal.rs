//! The file that a long run appends to, and goes on from after it is interrupted.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::support::journal::{Appender, Outlast};
use crate::support::text::one_line;

/// Why a run cannot keep or resume its file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum JournalError {
    #[error("{} exists already; give a new name, or go on from it with --resume", .0.display())]
    Exists(PathBuf),
    #[error("cannot {action} {}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("cannot resume from {}: {problem}", path.display())]
    Unusable { path: PathBuf, problem: String },
}

/// A file of whole entries that only grows. A new one that never gets an entry is
/// removed again.
pub(crate) struct Journal {
    path: PathBuf,
    entries: Appender,
    is_new: bool,
}

impl Journal {
    /// Creates the file. One that exists is opened if `resume` is set, and else refused.
    pub fn open(path: &Path, resume: bool) -> Result<Self, JournalError> {
        let open = |is_new| {
            let file = File::options().read(true).write(true).create_new(is_new).open(path)?;
            Ok(Self { path: path.into(), entries: Appender::new(file, Outlast::Kill), is_new })
        };
        let failure = |action, source| JournalError::Io { action, path: path.into(), source };
        let journal = match open(true) {
            Err::<_, io::Error>(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(failure("create", error))
            }
            Err(_) if resume && path.is_file() => open(false).map_err(|it| failure("open", it)),
            Err(_) => Err(JournalError::Exists(path.into())),
            Ok(journal) => Ok(journal),
        }?;
        // On Windows a lock would also keep out those who only read along.
        if cfg!(unix) && matches!(journal.entries.file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(journal.unusable("another run is writing to it"));
        }
        Ok(journal)
    }

    /// Reads it from its start.
    pub fn reader(&self) -> Result<BufReader<&File>, JournalError> {
        (&self.entries.file).rewind().map_err(|error| self.failure("read", error))?;
        Ok(BufReader::new(&self.entries.file))
    }

    pub fn length(&self) -> Result<u64, JournalError> {
        Ok(self.entries.file.metadata().map_err(|error| self.failure("read", error))?.len())
    }

    /// Those of these bytes that it has.
    pub fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, JournalError> {
        let (mut file, mut found) = (&self.entries.file, Vec::new());
        file.seek(SeekFrom::Start(bytes.start))
            .and_then(|_| file.take(bytes.end - bytes.start).read_to_end(&mut found))
            .map_err(|error| self.failure("read", error))?;
        Ok(found)
    }

    /// Has the next entry replace its last bytes, which must be an entry that was cut short.
    pub fn mark_torn(&mut self, bytes: Range<u64>) {
        self.entries.mark_torn(bytes);
    }

    /// Writes an entry straight through, so that it is kept however the program ends.
    pub fn append(&mut self, entry: &str) -> Result<(), JournalError> {
        self.entries.append(entry).map_err(|error| self.failure("write to", error))
    }

    pub fn failure(&self, action: &'static str, source: io::Error) -> JournalError {
        JournalError::Io { action, path: self.path.clone(), source }
    }

    pub fn unusable(&self, problem: impl ToString) -> JournalError {
        JournalError::Unusable { path: self.path.clone(), problem: problem.to_string() }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_new && self.length().is_ok_and(|length| length == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// What a run is played under, as its file keeps it: `seed 5; tc 2+0.02; hash 16`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Conditions(Vec<String>);

impl Conditions {
    pub fn new(conditions: impl Iterator<Item = String>) -> Self {
        Self(conditions.collect())
    }

    pub fn parse(text: &str) -> Self {
        Self::new(text.split(';').map(one_line))
    }

    pub fn with(mut self, condition: String) -> Self {
        self.0.push(condition);
        self
    }

    pub fn seed(&self) -> Option<u64> {
        self.0.iter().find_map(|condition| condition.strip_prefix("seed ")?.parse().ok())
    }

    /// Says how they differ from the `earlier` ones, if they do.
    pub fn check(&self, earlier: &Self) -> Result<(), String> {
        let only_in = |one: &Self, other: &Self| {
            let own: Vec<_> = one.0.iter().filter(|it| !other.0.contains(it)).cloned().collect();
            if own.is_empty() { "nothing".into() } else { format!("'{}'", own.join("; ")) }
        };
        if self == earlier {
            return Ok(());
        }
        Err(format!(
            "it has {} where this call has {}",
            only_in(earlier, self),
            only_in(self, earlier)
        ))
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("; "))
    }
}
