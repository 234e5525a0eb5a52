//! Refuses a call that names one file twice, so that no output lands on an input or another output.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::bail;
use same_file::Handle;

use crate::play::player::PlayerSpec;

/// The files of one call. A flag that was not given is `None`, and an input of `-` is standard input.
#[derive(Default)]
pub(super) struct NamedFiles {
    /// Each with its role. There may be more than can be open at once.
    read: Vec<(String, PathBuf)>,
    written: Vec<Named>,
}

struct Named {
    /// As in `--pgn games.pgn`.
    label: String,
    identity: Identity,
}

/// The same for every name of a file, links included.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    Future(PathBuf),
}

impl NamedFiles {
    pub fn reads(mut self, role: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.read.extend(paths.into_iter().map(|path| (role.into(), path.as_ref().into())));
        self
    }

    /// Adds the files that these players read.
    pub fn played_by<'a>(self, players: impl IntoIterator<Item = &'a PlayerSpec>) -> Self {
        let files = players.into_iter().flat_map(PlayerSpec::files);
        files.fold(self, |named, (role, path)| {
            named.reads(&format!("a player's {role}"), Some(path))
        })
    }

    pub fn writes(mut self, role: &str, path: Option<impl AsRef<Path>>) -> Self {
        self.written.extend(path.and_then(|path| Named::file(role, path.as_ref())));
        self
    }

    /// Standard output and standard error count as written, and may share a file with each other.
    pub fn check(self) -> anyhow::Result<()> {
        let streams = [
            Named::stream("standard output", Handle::stdout()),
            Named::stream("standard error", Handle::stderr()),
        ];
        let outputs = || self.written.iter().chain(streams.iter().flatten());
        for (index, file) in self.written.iter().enumerate() {
            file.differs_from(outputs().skip(index + 1))?;
        }
        for (role, path) in &self.read {
            let input = match path == "-" {
                true => Named::stream("standard input", Handle::stdin()),
                false => Named::file(role, path),
            };
            input.map_or(Ok(()), |input| input.differs_from(outputs()))?;
        }
        Ok(())
    }
}

impl Named {
    fn differs_from<'a>(&self, mut others: impl Iterator<Item = &'a Self>) -> anyhow::Result<()> {
        if let Some(other) = others.find(|other| other.identity == self.identity) {
            bail!("{} and {} are the same file; give each its own", self.label, other.label);
        }
        Ok(())
    }

    /// Pipes and devices have no identity: they keep nothing, and opening a pipe can block.
    fn file(role: &str, path: &Path) -> Option<Self> {
        let identity = match path.metadata() {
            Ok(found) if found.is_file() => Identity::Existing(Handle::from_path(path).ok()?),
            Ok(_) => return None,
            Err(_) => {
                let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
                Identity::Future(folder.join(path.file_name()?))
            }
        };
        Some(Self { label: format!("{role} {}", path.display()), identity })
    }

    fn stream(label: &str, handle: io::Result<Handle>) -> Option<Self> {
        let handle = handle.ok()?;
        let is_file = handle.as_file().metadata().ok()?.is_file();
        is_file.then(|| Self { label: label.into(), identity: Identity::Existing(handle) })
    }
}
