//! The files of a learner's folder. Each is replaced in one step or only appended to, so a kill or a
//! full disk leaves every one of them sound.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};

use super::plan::BYTES_PER_POSITION;
use super::state::State;
use crate::engine::eval::Network;
use crate::support::files;

const STATE: &str = "state.json";
pub(crate) const PLOT: &str = "progress.svg";
const BEST: &str = "best.nnue";
pub(super) const CHECKPOINT: &str = "training.checkpoint";
/// The round's network before its finish.
pub(super) const UNFINISHED: &str = "unfinished.nnue";

/// How long the moves of some games were searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Fast,
    Slow,
}

impl Pace {
    fn of(file: &Path) -> Self {
        let stem = file.with_extension("");
        let is_fast = stem.extension().is_some_and(|end| end.eq_ignore_ascii_case("fast"));
        if is_fast { Self::Fast } else { Self::Slow }
    }

    pub fn file_name(self, round: usize) -> String {
        format!("round-{round:04}{}.games", if self == Self::Fast { ".fast" } else { "" })
    }
}

/// A data file in the folder.
pub(super) struct Games {
    pub path: PathBuf,
    pub pace: Pace,
    bytes: u64,
    modified: SystemTime,
}

impl Games {
    pub fn positions(&self) -> f64 {
        self.bytes as f64 / BYTES_PER_POSITION
    }
}

pub(super) struct Folder {
    path: PathBuf,
    /// The system lets go of it when the process ends, however that happens.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let open_lock =
            |()| File::options().write(true).create(true).truncate(false).open(path.join("lock"));
        let lock = fs::create_dir_all(path).and_then(open_lock);
        let lock = lock.with_context(|| format!("cannot use the folder {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another learner is using {}", path.display());
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The content of a file, if there is one.
    pub fn read(&self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        match fs::read(self.file(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| self.cannot("read", name)),
        }
    }

    pub fn write(&self, name: &str, content: &[u8]) -> anyhow::Result<()> {
        files::replace(&self.file(name), content).with_context(|| self.cannot("write", name))
    }

    pub fn remove(&self, name: &str) -> anyhow::Result<()> {
        match fs::remove_file(self.file(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.with_context(|| self.cannot("delete", name)),
        }
    }

    pub fn cannot(&self, verb: &str, name: &str) -> String {
        format!("cannot {verb} {}", self.file(name).display())
    }

    pub fn state(&self) -> anyhow::Result<Option<State>> {
        let parse =
            |json: Vec<u8>| State::from_json(&json).with_context(|| self.cannot("use", STATE));
        self.read(STATE)?.map(parse).transpose()
    }

    pub fn save(&self, state: &State) -> anyhow::Result<()> {
        self.write(STATE, &serde_json::to_vec_pretty(state)?)
    }

    /// Starts a run. Files under a learner's names would be replaced or taken for its own, so the
    /// only ones allowed are copies of the first network.
    pub fn begin(&self, first: Option<&Network>) -> anyhow::Result<()> {
        let first = first.map(Network::to_bytes);
        for entry in self.path.read_dir().with_context(|| self.cannot("list", ""))? {
            let name = entry?.file_name().to_string_lossy().to_lowercase();
            let of_a_round = name.strip_prefix("round-").is_some_and(|rest| {
                let ending = rest.trim_start_matches(|it: char| it.is_ascii_digit());
                [".nnue", ".games", ".fast.games"].contains(&ending)
            });
            if of_a_round || [BEST, PLOT, CHECKPOINT, UNFINISHED].contains(&&*name) {
                let may_stay =
                    [BEST, &network_name(0)].contains(&&*name) && self.read(&name)? == first;
                ensure!(may_stay, "{}", self.in_the_way(&name));
            }
        }
        first.map_or(Ok(()), |bytes| self.write(&network_name(0), &bytes))
    }

    /// Copies a round's network to a name that does not change. What it replaces must be a copy too.
    pub fn publish(&self, round: usize) -> anyhow::Result<()> {
        let Some(network) = self.read(&network_name(round))? else { return Ok(()) };
        if let Some(old) = self.read(BEST)? {
            let is_a_copy =
                |round| self.read(&network_name(round)).is_ok_and(|it| it.as_ref() == Some(&old));
            ensure!((0..=round).rev().any(is_a_copy), "{}", self.in_the_way(BEST));
        }
        self.write(BEST, &network)
    }

    fn in_the_way(&self, name: &str) -> String {
        format!(
            "{} is not from this learner, and is never overwritten; move it away",
            self.file(name).display()
        )
    }

    pub fn has_network(&self, round: usize) -> bool {
        self.file(&network_name(round)).exists()
    }

    /// A round's network. Before the first round there may be only the hand-set evaluation.
    pub fn network(&self, round: usize) -> anyhow::Result<Option<Arc<Network>>> {
        let name = network_name(round);
        let network = self.load(&name)?;
        ensure!(round == 0 || network.is_some(), "{}: it is missing", self.cannot("use", &name));
        Ok(network)
    }

    /// The network in a file, if there is one.
    pub fn load(&self, name: &str) -> anyhow::Result<Option<Arc<Network>>> {
        let load = || Network::load(&self.file(name)).with_context(|| self.cannot("use", name));
        self.file(name).exists().then(|| load().map(Arc::new)).transpose()
    }

    pub fn save_network(&self, round: usize, network: &Network) -> anyhow::Result<()> {
        self.write(&network_name(round), &network.to_bytes())
    }

    /// Every data file, whoever put it there, newest first.
    pub fn games(&self) -> anyhow::Result<Vec<Games>> {
        let mut games = Vec::new();
        for entry in self.path.read_dir().with_context(|| self.cannot("list", ""))? {
            let path = entry?.path();
            // A file that is just being copied in may still be empty.
            if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("games"))
                && let Ok(file) = path.metadata()
                && file.is_file()
                && file.len() > 0
            {
                games.push(Games {
                    pace: Pace::of(&path),
                    bytes: file.len(),
                    modified: file.modified()?,
                    path,
                });
            }
        }
        games.sort_by_key(|games| Reverse((games.modified, games.path.clone())));
        Ok(games)
    }

    /// Deletes the games of the oldest rounds before `round` until `wanted` more bytes of games fit
    /// in `budget`, and returns their names. Files from elsewhere are never deleted.
    pub fn make_room(&self, round: usize, wanted: u64, budget: u64) -> anyhow::Result<Vec<String>> {
        let games = self.games()?;
        let mut needed = wanted.saturating_add(games.iter().map(|games| games.bytes).sum());
        let mut oldest = Vec::new();
        for name in (1..round).flat_map(|old| [Pace::Fast, Pace::Slow].map(|it| it.file_name(old)))
        {
            if let Some(old) = games.iter().find(|old| needed > budget && old.path.ends_with(&name))
            {
                needed -= old.bytes;
                oldest.push(name);
            }
        }
        ensure!(
            needed <= budget,
            "this round and the games from elsewhere in {} need {} MB, which is more than --disk allows",
            self.path.display(),
            needed.div_ceil(1 << 20)
        );
        oldest.iter().try_for_each(|name| self.remove(name))?;
        Ok(oldest)
    }
}

fn network_name(round: usize) -> String {
    format!("round-{round:04}.nnue")
}
