//! Reading games from a named file, and replacing a file in one step.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tempfile::NamedTempFile;

use crate::board::Move;
use crate::chess::STANDARD_FEN;
use crate::cli::args::VariantArgs;
use crate::cli::terminal::{complain, open};
use crate::notation::coordinates;
use crate::pgn::{Fault, ReadError, Reader, Record};
use crate::position::Position;
use crate::protocol::Command;
use crate::variant::AnyPosition;

/// How the archives that databases come in begin, and what unpacks each to a pipe.
const ARCHIVES: [(&[u8], &str); 6] = [
    (b"\x1f\x8b", "zcat"),
    (b"\x28\xb5\x2f\xfd", "zstdcat"),
    (b"\x50\x2a\x4d\x18", "zstdcat"),
    (b"BZh9", "bzcat"),
    (b"\xfd7zXZ", "xzcat"),
    (b"PK\x03\x04", "unzip -p"),
];

/// Opens a file, or standard input for `-`, unless it is an archive.
pub(in crate::cli) fn open_text(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    let (mut source, name) = (open(path)?, path.display());
    let start = source.fill_buf().with_context(|| format!("cannot read {name}"))?;
    if let Some((_, tool)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
        bail!("{name} is compressed; pipe it through '{tool}' and give - as the file");
    }
    Ok(source)
}

/// The games of one file.
pub(in crate::cli) struct GameFile {
    path: PathBuf,
    reader: Reader<Box<dyn BufRead>>,
    /// The games met so far, faulty or not.
    pub games: u64,
    pub faulty: u64,
}

impl GameFile {
    pub fn new(path: &Path, source: Box<dyn BufRead>, rules: &VariantArgs) -> anyhow::Result<Self> {
        let reader =
            Reader::with_variants(source, rules.catalogue()?, rules.chosen()?.unwrap_or_default());
        Ok(Self { path: path.into(), reader, games: 0, faulty: 0 })
    }

    /// The next sound game. Faulty ones on the way are reported.
    pub fn next_sound(&mut self) -> anyhow::Result<Option<Record>> {
        loop {
            match self.next_any()?.transpose() {
                Ok(record) => return Ok(record),
                Err(fault) => complain(self.describe(&fault)),
            }
        }
    }

    /// The next game or its fault. It is an error if the file holds text but no game.
    pub fn next_any(&mut self) -> anyhow::Result<Option<Result<Record, Fault>>> {
        let name = self.path.display();
        let game = match self.reader.next() {
            None => {
                ensure!(
                    self.games > 0 || !self.reader.has_skipped_text(),
                    "{name} holds no PGN game"
                );
                return Ok(None);
            }
            Some(Err(ReadError::Io(error))) => {
                return Err(error).context(format!("cannot read {name}"));
            }
            Some(Err(ReadError::Game(fault))) => Err(fault),
            Some(Ok(record)) => Ok(record),
        };
        self.games += 1;
        self.faulty += u64::from(game.is_err());
        Ok(Some(game))
    }

    /// A fault in the `file:line:` form that editors can jump to.
    pub fn describe(&self, fault: &Fault) -> String {
        format!("{}:{}: {fault}", self.path.display(), fault.line)
    }
}

/// The UCI command that sets up the position after `moves`.
pub(in crate::cli) fn position_command(
    start: &AnyPosition,
    moves: impl Iterator<Item = Move>,
) -> Command {
    let (fen, mut position) = (start.fen(), start.clone());
    let mut words = Vec::new();
    for mv in moves {
        words.push(coordinates(&position, mv));
        position.make(mv);
    }
    Command::Position { fen: (fen != STANDARD_FEN).then_some(fen), moves: words }
}

/// A file that appears whole or not at all. Making one shows early that it can be written.
pub(in crate::cli) struct Replacement {
    path: PathBuf,
    draft: NamedTempFile,
}

impl Replacement {
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = path.parent().unwrap_or(Path::new("."));
        let create = |name: &Path| std::fs::File::create_new(name);
        let draft = tempfile::Builder::new().make_in(folder, create);
        let draft = draft.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, draft })
    }

    pub fn commit(mut self, text: &str) -> anyhow::Result<()> {
        let write = || -> std::io::Result<()> {
            self.draft.write_all(text.as_bytes())?;
            if let Ok(old) = self.path.metadata() {
                self.draft.as_file().set_permissions(old.permissions())?;
            }
            self.draft.as_file().sync_all()?;
            self.draft.persist(&self.path).map(drop).map_err(|failure| failure.error)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
