//! The files that a game may be saved to: new ones, and those that already hold it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use crate::formats::pgn::{Record, StoredGame};
use crate::front::cli::files::{create, replace};
use crate::rules::variant::{Variant, Variants};
use crate::support::archive;
use crate::support::text::Encoding;

/// A file is rewritten in memory.
const SIZE_LIMIT: u64 = 64 << 20;

pub(super) struct Saves {
    /// By canonical path.
    copies: HashMap<PathBuf, StoredGame>,
    variants: Variants,
    usual: Variant,
}

impl Saves {
    pub fn new(variants: Variants, usual: Variant) -> Self {
        Self { copies: HashMap::new(), variants, usual }
    }

    /// Lets saving replace the game at `index` of a file, and returns it. There is none if the file
    /// is a pipe, an archive or too large.
    pub fn adopt(&mut self, path: &Path, index: usize, encoding: Encoding) -> Option<Record> {
        let content = read(path).ok()?;
        if archive::is_packed(&content) {
            return None;
        }
        self.remember(path, &content, index, encoding)
    }

    /// Keeps every file from being saved over.
    pub fn forget(&mut self) {
        self.copies.clear();
    }

    pub fn save(&mut self, path: &Path, record: &Record) -> anyhow::Result<()> {
        let Ok(existing) = path.canonicalize() else {
            let text = record.to_string();
            create(path, &text)?;
            self.remember(path, text.as_bytes(), 0, Encoding::default());
            return Ok(());
        };
        let name = path.display();
        let copy = self.copies.get_mut(&existing);
        let copy = copy.ok_or_else(|| anyhow!("{name} exists already; choose another name"))?;
        let mut rewrite = || {
            let content = read(path)?;
            copy.rewrite(&content, record, |rewritten| {
                ensure!(read(path)? == content, "another program is writing to it");
                replace(path, rewritten)
            })
        };
        rewrite().with_context(|| format!("{name} is left as it is"))
    }

    fn remember(
        &mut self,
        path: &Path,
        content: &[u8],
        index: usize,
        encoding: Encoding,
    ) -> Option<Record> {
        let (copy, record) =
            StoredGame::find(content, index, encoding, self.variants.clone(), self.usual.clone())?;
        self.copies.insert(path.canonicalize().ok()?, copy);
        Some(record)
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let file = path.metadata()?;
    ensure!(file.is_file() && file.len() <= SIZE_LIMIT, "it is not a file of at most 64 MiB");
    Ok(fs::read(path)?)
}
