//! Opening the files that users name, and replacing them in one step.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::support::files;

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

/// Writes a file, which appears whole or not at all.
pub(super) fn replace(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    files::replace(path, content.as_ref()).with_context(|| cannot_write(path))
}

/// Shows, before any time is spent, that a plot can be written. Its name must end in `.svg`, so
/// that a slip of the hand cannot destroy other work.
pub(super) fn check_plot(path: &Path) -> anyhow::Result<()> {
    let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "the file of --plot must end in .svg");
    files::draft(path).map(drop).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
