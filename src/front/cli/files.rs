//! Opening the files that users name, and replacing them in one step.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tempfile::NamedTempFile;

/// How the archives that databases come in begin, and what unpacks each to a pipe.
const ARCHIVES: [(&[u8], &str); 6] = [
    (b"\x1f\x8b", "zcat"),
    (b"\x28\xb5\x2f\xfd", "zstdcat"),
    (b"\x50\x2a\x4d\x18", "zstdcat"),
    (b"BZh9", "bzcat"),
    (b"\xfd7zXZ", "xzcat"),
    (b"PK\x03\x04", "unzip -p"),
];

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

/// The same, unless it is an archive.
pub(super) fn open_text(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    let (mut source, name) = (open(path)?, path.display());
    let start = source.fill_buf().with_context(|| format!("cannot read {name}"))?;
    if let Some((_, tool)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
        bail!("{name} is compressed; pipe it through '{tool}' and give - as the file");
    }
    Ok(source)
}

/// A file that appears whole or not at all. Making one shows early that it can be written.
pub(super) struct Replacement {
    path: PathBuf,
    draft: NamedTempFile,
}

impl Replacement {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        // Renaming over a device or a pipe would remove it.
        ensure!(
            path.is_file() || !path.exists(),
            "cannot write {}: it is not a plain file",
            path.display()
        );
        let folder = path.parent().unwrap_or(Path::new("."));
        let create = |name: &Path| File::create_new(name);
        let draft = tempfile::Builder::new().make_in(folder, create);
        let draft = draft.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, draft })
    }

    /// A plot. Its name must end in `.svg`, so that a slip of the hand cannot destroy other work.
    pub fn of_plot(path: &Path) -> anyhow::Result<Self> {
        let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
        ensure!(is_svg, "the file of --plot must end in .svg");
        Self::of(path)
    }

    pub fn commit(mut self, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let write = || -> io::Result<()> {
            self.draft.write_all(content.as_ref())?;
            if let Ok(old) = self.path.metadata() {
                self.draft.as_file().set_permissions(old.permissions())?;
            }
            self.draft.as_file().sync_all()?;
            self.draft.persist(&self.path).map(drop).map_err(|failure| failure.error)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
