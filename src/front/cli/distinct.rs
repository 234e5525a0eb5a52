//! Refuses a call that names one file twice, so that no output lands on an input or another output.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::bail;
use same_file::Handle;

use crate::play::player::PlayerSpec;

/// The files of one call. A flag that was not given is `None`, and an input of `-` is standard input.
#[derive(Default)]
pub(super) struct NamedFiles {
    read: Vec<Named>,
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
        self.read.extend(paths.into_iter().filter_map(|path| match path.as_ref() {
            path if path == "-" => Named::stream("standard input", Handle::stdin()),
            path => Named::file(role, path),
        }));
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
        for (index, output) in self.written.iter().chain(streams.iter().flatten()).enumerate() {
            let mut others = self.read.iter().chain(self.written.iter().take(index));
            if let Some(other) = others.find(|other| other.identity == output.identity) {
                bail!("{} and {} are the same file; give each its own", other.label, output.label);
            }
        }
        Ok(())
    }
}

impl Named {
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
