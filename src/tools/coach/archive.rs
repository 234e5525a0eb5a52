//! The file of reviews, so that no game is reviewed twice. Each line after the first is a digest.

use std::collections::{HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{bail, ensure};

use super::digest::{Digest, key};
use crate::engine::Searcher;
use crate::formats::pgn::Record;
use crate::support::cancel::Cancel;
use crate::support::journal::{Appender, Outlast};
use crate::support::parallel::in_parallel;
use crate::support::text::excerpt;
use crate::tools::review::MultiPv;

/// Its name, unless the user gives another.
pub(crate) const REVIEWS_FILE: &str = "tabiya.reviews";
const MAGIC: &str = "tabiya-reviews";
const VERSION: &str = "1";

pub(crate) struct Archive {
    file: Appender,
    /// What the file lacks before the next line.
    opening: String,
    digests: HashMap<String, Digest>,
    /// For each position. A review with fewer does not count.
    nodes: u64,
}

impl Archive {
    /// A line that cannot be read, as after a kill, stays where it is. Its game is reviewed again.
    pub fn open(path: &Path, nodes: u64) -> anyhow::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a plain file");
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another report is using it");
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        let opening = match lines.next().map(|line| line.strip_prefix(MAGIC).map(str::trim)) {
            None => format!("{MAGIC} {VERSION}\n"),
            Some(Some(VERSION)) => if text.ends_with('\n') { "" } else { "\n" }.into(),
            Some(Some(other)) => bail!("its format is version {}, not {VERSION}", excerpt(other)),
            Some(None) => bail!("it does not begin with '{MAGIC}'"),
        };
        let digests = lines.filter_map(|line| serde_json::from_str::<Digest>(line).ok());
        let digests = digests.map(|digest| (digest.key.clone(), digest)).collect();
        Ok(Self { file: Appender::new(file, Outlast::Kill), opening, digests, nodes })
    }

    pub(super) fn find(&self, record: &Record) -> Option<&Digest> {
        let digest = self.digests.get(&key(record))?;
        (digest.nodes >= self.nodes && digest.plies.len() == record.moves().len()).then_some(digest)
    }

    /// The games that have no review, each once.
    pub fn lacks<'a>(&self, records: &'a [Record]) -> Vec<&'a Record> {
        let mut seen = HashSet::new();
        let is_new = |record: &&Record| self.find(record).is_none() && seen.insert(key(record));
        records.iter().filter(is_new).collect()
    }

    /// Reviews games until it is cancelled, and keeps each as it ends. There is a thread for each of
    /// `pauses`, which it calls before every search.
    pub fn review(
        &mut self,
        records: &[&Record],
        pauses: impl Iterator<Item: FnMut() + Send>,
        cancel: &Cancel,
        after_game: impl Fn(),
    ) -> anyhow::Result<()> {
        let nodes = self.nodes;
        let workers = pauses.take(records.len()).map(|pause| (Searcher::new(), pause)).collect();
        let work = |(searcher, pause): &mut (Searcher, _), job| {
            review_game(records[job as usize], searcher, nodes, pause, cancel)
        };
        in_parallel(workers, records.len() as u64, work, |digest| {
            after_game();
            self.keep(digest).map(ControlFlow::Continue)
        })
    }

    fn keep(&mut self, digest: Digest) -> anyhow::Result<()> {
        self.file.append(&format!("{}{}\n", self.opening, serde_json::to_string(&digest)?))?;
        self.opening.clear();
        self.digests.insert(digest.key.clone(), digest);
        Ok(())
    }
}

fn review_game(
    record: &Record,
    searcher: &mut Searcher,
    nodes: u64,
    mut pause: impl FnMut(),
    cancel: &Cancel,
) -> Option<Digest> {
    searcher.clear();
    Digest::of(record, nodes, &mut |game, limits, lines| {
        pause();
        searcher.set_lines(lines);
        MultiPv::search(searcher, game, limits, cancel)
    })
}
