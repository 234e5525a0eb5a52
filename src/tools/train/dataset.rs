//! The positions of some data files, in as many parts as it takes to fit in memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::data::{StoredGame, for_each_game, for_each_stored};
use super::sample::Sample;
use super::target::Target;
use crate::engine::eval::FeatureSet;
use crate::rules::board::zobrist::scramble;
use crate::rules::variant::Variant;

/// One game in this many is held out. Positions of one game share a result, so they stay together.
const HELD_OUT: u64 = 50;
/// More held-out positions than this would tell no more.
const MAX_VALIDATION: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DataError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("there is not enough memory for {0} MB of positions; give a smaller --memory")]
    Memory(usize),
}

struct Source {
    path: PathBuf,
    /// What is appended to the file during training is left out.
    bytes: u64,
    damaged_bytes: u64,
}

impl Source {
    fn read(
        &self,
        variant: &Variant,
        visit: impl FnMut(&StoredGame) -> bool,
    ) -> Result<u64, DataError> {
        File::open(&self.path)
            .and_then(|file| for_each_stored(file.take(self.bytes), variant, visit))
            .map_err(|error| DataError::File(self.path.clone(), error))
    }
}

/// How far a pass has come. It deals the games into hands that fit in memory.
pub(super) struct Deal {
    seed: u64,
    hand: u64,
    /// How many of that hand's positions have been taken.
    taken: usize,
}

impl Deal {
    pub fn new(seed: u64) -> Self {
        Self { seed, hand: 0, taken: 0 }
    }
}

pub(crate) struct Dataset {
    sources: Vec<Source>,
    variant: Variant,
    pub(super) features: FeatureSet,
    target: Target,
    /// The number of positions to train on.
    size: usize,
    /// All of them if they fit, and otherwise room for one part.
    training: Vec<Sample>,
    pub(super) validation: Vec<Sample>,
    pub games: u64,
    /// Every position of those games, quiet or not.
    pub plies: u64,
}

impl Dataset {
    /// Reads the files once, and keeps at most `memory` bytes of training positions.
    pub fn open(
        paths: &[PathBuf],
        variant: &Variant,
        target: Target,
        memory: usize,
    ) -> Result<Self, DataError> {
        let source = |path: &PathBuf| match path.metadata() {
            Ok(file) => Ok(Source { path: path.clone(), bytes: file.len(), damaged_bytes: 0 }),
            Err(error) => Err(DataError::File(path.clone(), error)),
        };
        let mut sources = paths.iter().map(source).collect::<Result<Vec<_>, _>>()?;
        // A position takes at least four bytes of a file.
        let most = sources.iter().map(|source| source.bytes / 4).sum::<u64>();
        let room = most.min((memory / size_of::<Sample>()) as u64).max(1) as usize;
        let mut training = Vec::new();
        training
            .try_reserve_exact(room)
            .map_err(|_| DataError::Memory((room * size_of::<Sample>()) >> 20))?;
        let mut data = Self {
            sources: Vec::new(),
            variant: variant.clone(),
            features: FeatureSet::of(variant),
            target,
            size: 0,
            training,
            validation: Vec::new(),
            games: 0,
            plies: 0,
        };
        for source in &mut sources {
            source.damaged_bytes = source.read(variant, |game| data.add(game))?;
        }
        Ok(Self { sources, ..data })
    }

    fn add(&mut self, stored: &StoredGame) -> bool {
        let Some(game) = stored.decode(&self.variant) else { return false };
        self.games += 1;
        self.plies += game.plies.len() as u64;
        let is_held_out = is_held_out(stored);
        self.target.for_each_sample(&game, |sample| {
            if !is_held_out {
                self.size += 1;
                push_if_room(&mut self.training, sample);
            } else if self.validation.len() < MAX_VALIDATION {
                self.validation.push(sample);
            }
        });
        true
    }

    /// Holds out the games of this file instead.
    pub fn measure_on(&mut self, path: &Path) -> Result<(), DataError> {
        let (mut samples, target) = (Vec::with_capacity(MAX_VALIDATION), self.target);
        let add = |game| target.for_each_sample(&game, |sample| push_if_room(&mut samples, sample));
        File::open(path)
            .and_then(|file| for_each_game(file, &self.variant, add))
            .map_err(|error| DataError::File(path.into(), error))?;
        self.validation = samples;
        Ok(())
    }

    /// The positions to train on, and those held out.
    pub fn sizes(&self) -> (usize, usize) {
        (self.size, self.validation.len())
    }

    /// The files with unfinished or damaged games, and the bytes of those.
    pub fn damage(&self) -> impl Iterator<Item = (&Path, u64)> {
        let damaged = self.sources.iter().filter(|source| source.damaged_bytes > 0);
        damaged.map(|source| (source.path.as_path(), source.damaged_bytes))
    }

    /// Tells runs on different data apart.
    pub(super) fn description(&self) -> String {
        format!("{} {:?} {:?}", self.games, self.sizes(), self.target)
    }

    /// The next part of the positions, which must be put back. Every hand has games from every file.
    pub(super) fn take_part(&mut self, deal: &mut Deal) -> Result<Option<Vec<Sample>>, DataError> {
        let hands = self.size.div_ceil(self.training.capacity()).max(1) as u64;
        if deal.hand == hands {
            return Ok(None);
        }
        let size = if hands > 1 { self.load(deal, hands)? } else { self.size };
        deal.taken += self.training.len();
        // Games fall into hands by chance, so one may be too large. Its rest is the next part.
        if deal.taken >= size {
            (deal.hand, deal.taken) = (deal.hand + 1, 0);
        }
        Ok(Some(std::mem::take(&mut self.training)))
    }

    /// Loads as much as fits of what is left of a hand, and returns the size of the whole hand.
    fn load(&mut self, deal: &Deal, hands: u64) -> Result<usize, DataError> {
        self.training.clear();
        // By their number and not their moves, which imported positions often share.
        let (mut number, mut size) = (scramble(deal.seed), 0);
        let mut load = |stored: &StoredGame| {
            number = number.wrapping_add(1);
            let is_wanted = scramble(number) % hands == deal.hand && !is_held_out(stored);
            if let Some(game) = is_wanted.then(|| stored.decode(&self.variant)).flatten() {
                self.target.for_each_sample(&game, |sample| {
                    size += 1;
                    if size > deal.taken {
                        push_if_room(&mut self.training, sample);
                    }
                });
            }
            true
        };
        self.sources.iter().try_for_each(|it| it.read(&self.variant, &mut load).map(drop))?;
        Ok(size)
    }

    pub(super) fn put_back(&mut self, part: Vec<Sample>) {
        self.training = part;
    }
}

/// The choice follows from the game alone, so it holds in every run and for every copy.
fn is_held_out(game: &StoredGame) -> bool {
    game.hash_of_moves().is_multiple_of(HELD_OUT)
}

fn push_if_room(samples: &mut Vec<Sample>, sample: Sample) {
    if samples.len() < samples.capacity() {
        samples.push(sample);
    }
}
