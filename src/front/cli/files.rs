//! Opening the files that users name, and replacing them in one step.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, bail};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::support::{archive, files};

const BUFFER: usize = 1 << 16;

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    Ok(Box::new(BufReader::with_capacity(BUFFER, open_unbuffered(path)?)))
}

/// The same, unpacked if it is an archive.
pub(super) fn open_text(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    open_encoded(path, None)
}

/// The same, turned into UTF-8 if its encoding is given. A byte order mark overrides that.
pub(super) fn open_encoded(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> anyhow::Result<Box<dyn BufRead>> {
    let name = path.display();
    let mut source = match archive::unpack(open_unbuffered(path)?) {
        Err(advice) if advice.kind() == io::ErrorKind::Unsupported => {
            bail!("{name} is compressed; {advice}")
        }
        source => source.with_context(|| format!("cannot read {name}"))?,
    };
    if encoding.is_some() {
        let mut decoder = DecodeReaderBytesBuilder::new();
        source = Box::new(decoder.encoding(encoding).bom_override(true).build(source));
    }
    Ok(Box::new(BufReader::with_capacity(BUFFER, source)))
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
