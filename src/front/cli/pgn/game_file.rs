//! Reading games from a named file.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::formats::pgn::{Fault, ReadError, Reader, Record};
use crate::front::cli::args::{TextArgs, VariantArgs};
use crate::front::cli::terminal::complain;
use crate::tools::filter::Filter;

/// The games of one file.
pub(in crate::front::cli) struct GameFile {
    path: PathBuf,
    text: TextArgs,
    reader: Reader<Box<dyn BufRead>>,
    /// The games met so far, faulty or not.
    pub games: u64,
    pub faulty: u64,
}

impl GameFile {
    pub fn open(path: &Path, text: TextArgs, rules: &VariantArgs) -> anyhow::Result<Self> {
        Self::new(path, text.open(path)?, text, rules)
    }

    /// The same, for a `source` that `text` has opened already.
    pub fn new(
        path: &Path,
        source: Box<dyn BufRead>,
        text: TextArgs,
        rules: &VariantArgs,
    ) -> anyhow::Result<Self> {
        let reader =
            Reader::with_variants(source, rules.catalogue()?, rules.chosen()?.unwrap_or_default());
        Ok(Self { path: path.into(), text, reader, games: 0, faulty: 0 })
    }

    /// For a command that shows no tag or comment, and so need not know their code page.
    pub fn lossy(self) -> Self {
        Self { reader: self.reader.lossy(), ..self }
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

    /// The next sound game that the filter admits.
    pub fn next_chosen(&mut self, filter: &mut Filter) -> anyhow::Result<Option<Record>> {
        while !filter.is_past(self.games) {
            match self.next_sound()? {
                Some(record) if !filter.admits(&record, self.games) => {}
                chosen => return Ok(chosen),
            }
        }
        Ok(None)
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
                return Err(self.text.cannot_read(&self.path, error));
            }
            Some(Err(ReadError::Encoding(error))) => {
                return Err(self.text.cannot_read(&self.path, error));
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
