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
    pub path: PathBuf,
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
        self.next_chosen(&mut Filter::default())
    }

    /// The same for one that the filter admits. A game that its tags rule out is not checked.
    pub fn next_chosen(&mut self, filter: &mut Filter) -> anyhow::Result<Option<Record>> {
        while !filter.is_past(self.games) {
            let (number, mut is_whole) = (self.games + 1, true);
            let game = self.next_skimming(&mut |tags| {
                is_whole = filter.may_admit(tags, number);
                is_whole
            });
            match game?.transpose() {
                Ok(Some(record)) if !(is_whole && filter.admits(&record, number)) => {}
                Ok(chosen) => return Ok(chosen),
                Err(fault) => complain(self.describe(&fault)),
            }
        }
        Ok(None)
    }

    /// The next game or its fault. It is an error if the file holds text but no game.
    pub fn next_any(&mut self) -> anyhow::Result<Option<Result<Record, Fault>>> {
        self.next_skimming(&mut |_| true)
    }

    fn next_skimming(
        &mut self,
        is_wanted: &mut dyn FnMut(&Record) -> bool,
    ) -> anyhow::Result<Option<Result<Record, Fault>>> {
        let name = self.path.display();
        let game = match self.reader.next_skimming(is_wanted) {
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
