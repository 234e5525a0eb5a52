//! One round: play, train, test. Each stage finds in the folder how far it had come.

use std::fs::File;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use cpu_time::ProcessTime;

use super::folder::{CHECKPOINT, Folder, Pace, UNFINISHED};
use super::plan;
use super::state::{LARGEST_ELO, Round, State};
use crate::engine::eval::{FeatureSet, Network};
use crate::play::arena::Pentanomial;
use crate::rules::board::zobrist::scramble;
use crate::rules::variant::Variant;
use crate::support::cancel::Cancel;
use crate::tools::train::{
    DataFile, Losses, SelfPlay, Shape, TestPlay, for_each_game, generate, in_parallel,
};

/// How much of a test, and of the count of core-hours, a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Settings {
    pub variant: Variant,
    pub nodes: u64,
    /// The share of the positions that come from fast games.
    pub fast_share: f32,
    /// How many new positions the first network is worth, if there is one.
    pub prior: u64,
    /// If these are not given, they grow with the data.
    pub positions: Option<u64>,
    pub lambda: Option<f32>,
    pub hidden: Option<usize>,
    pub buckets: Option<usize>,
    pub test_games: Option<u64>,
    pub test_nodes: u64,
    /// The most bytes of positions in memory, and of games on disk.
    pub memory: usize,
    pub disk: u64,
    pub threads: usize,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Playing { nodes: u64 },
    Training,
    Testing,
}

pub(crate) enum Event {
    /// A stage begins or goes on. It counts positions, or for a test games.
    Began {
        round: usize,
        stage: Stage,
        done: u64,
        total: u64,
    },
    Advanced(u64),
    Trained(Losses),
    /// Something that the user should know.
    Notice(String),
}

pub(super) type Listener<'a> = &'a mut dyn FnMut(Event);

pub(crate) struct Learner {
    pub(super) settings: Settings,
    pub(super) folder: Folder,
    pub(super) state: State,
    /// When the state was last saved, by the wall and by the processor.
    saved: (Instant, ProcessTime),
}

impl Learner {
    /// Goes on with what the folder holds, or else starts from `first` or the hand-set evaluation.
    pub fn open(
        path: &Path,
        first: Option<&Network>,
        mut settings: Settings,
    ) -> anyhow::Result<Self> {
        let (folder, features) = (Folder::open(path)?, FeatureSet::of(&settings.variant));
        let state = match folder.state()? {
            Some(state) => state,
            None => {
                first.map(|first| folder.save_network(0, first)).transpose()?;
                State::new(features.name())
            }
        };
        let (stored, wanted) = (&state.variant, features.name());
        ensure!(stored == wanted, "{} is learning {stored}, not {wanted}", path.display());
        settings.prior *= u64::from(folder.has_network(0));
        let mut learner =
            Self { settings, folder, state, saved: (Instant::now(), ProcessTime::now()) };
        let best = learner.publish_best()?;
        let fits = best.as_ref().is_none_or(|best| best.features == features);
        ensure!(fits, "the pieces of {wanted} have changed since {} began", path.display());
        learner.shape(best.as_deref(), 0.0)?;
        learner.save()?;
        Ok(learner)
    }

    pub fn rounds(&self) -> &[Round] {
        &self.state.rounds
    }

    /// Plays a round to its end. Only a candidate that passes its test replaces the best network.
    pub fn run_round(&mut self, listen: Listener) -> anyhow::Result<Round> {
        let (round, best) = (self.state.round(), self.folder.network(self.state.best_round())?);
        if !self.folder.has_network(round) {
            self.state.pairs = [0; 5];
            for pace in [Pace::Fast, Pace::Slow] {
                self.play(pace, &best, listen)?;
            }
            let candidate = self.train(best.clone(), listen)?;
            self.folder.save_network(round, &candidate)?;
        }
        self.folder.remove(CHECKPOINT)?;
        self.folder.remove(UNFINISHED)?;
        let result = self.test(&self.folder.network(round)?, &best, listen)?;
        self.state.rounds.push(result.clone());
        self.state.pairs = [0; 5];
        self.save()?;
        self.publish_best()?;
        Ok(result)
    }

    fn play(
        &mut self,
        pace: Pace,
        best: &Option<Arc<Network>>,
        listen: Listener,
    ) -> anyhow::Result<()> {
        let Settings { nodes, fast_share, threads, disk, .. } = self.settings;
        let (variant, round) = (&self.settings.variant, self.state.round());
        let (share, nodes) = match pace {
            Pace::Fast => (fast_share, nodes.div_ceil(plan::FAST_SAVING)),
            Pace::Slow => (1.0 - fast_share, nodes),
        };
        let total = (self.round_size(round) as f32 * share).round() as u64;
        if total == 0 {
            return Ok(());
        }
        let (name, mut done) = (pace.file_name(round), 0);
        let (path, cannot_write) = (self.folder.file(&name), self.folder.cannot("write", &name));
        let mut file = DataFile::open(&path, variant).with_context(|| cannot_write.clone())?;
        for_each_game(File::open(&path)?, variant, |game| done += game.plies.len() as u64)?;
        if done >= total {
            return Ok(());
        }
        let wanted = ((total - done) as f64 * plan::BYTES_PER_POSITION) as u64;
        for name in self.folder.make_room(round, wanted, disk)? {
            listen(Event::Notice(format!("deleted {name} to stay within --disk")));
        }
        listen(Event::Began { round, stage: Stage::Playing { nodes }, done, total });
        let players = (0..threads).map(|_| SelfPlay::new(variant, best.clone(), nodes));
        let (players, mut saved) = (players.collect::<Result<_, _>>()?, Ok(()));
        let seed = scramble(self.seed()) ^ pace as u64;
        let record = |plies| {
            done += plies as u64;
            listen(Event::Advanced(plies as u64));
            saved = self.save_if_due();
            if done < total && saved.is_ok() { Continue(()) } else { Break(()) }
        };
        generate(players, &mut file, seed, u64::MAX, &Cancel::new(), record)
            .context(cannot_write)?;
        saved
    }

    pub(super) fn round_size(&self, round: usize) -> f64 {
        let planned = plan::round_size(self.settings.prior as f64, round);
        self.settings.positions.map_or(planned, |positions| positions as f64)
    }

    pub(super) fn shape(&self, best: Option<&Network>, positions: f64) -> anyhow::Result<Shape> {
        let (inputs, chess) =
            (FeatureSet::of(&self.settings.variant).inputs(), Network::starting_point());
        let from = best.unwrap_or(&chess);
        let grown = plan::shape(
            Shape { inputs, hidden: from.hidden(), buckets: from.buckets() },
            positions,
        );
        let (hidden, least) =
            (self.settings.hidden.unwrap_or(grown.hidden), best.map_or(0, Network::hidden));
        ensure!(hidden >= least, "a network of {least} neurons cannot shrink to {hidden}");
        let buckets = self.settings.buckets.unwrap_or(grown.buckets);
        Shape { inputs, hidden, buckets }.checked().map_err(anyhow::Error::msg)
    }

    fn test(
        &mut self,
        candidate: &Option<Arc<Network>>,
        best: &Option<Arc<Network>>,
        listen: Listener,
    ) -> anyhow::Result<Round> {
        let Settings { test_games, test_nodes, threads, .. } = self.settings;
        let games = test_games.unwrap_or(plan::test_games(self.round_size(self.state.round())));
        let (played, pairs) = (self.results().pairs(), games.div_ceil(2));
        let (round, stage) = (self.state.round(), Stage::Testing);
        listen(Event::Began { round, stage, done: 2 * played, total: 2 * pairs });
        let (hidden, buckets) = candidate.as_ref().map_or((0, 0), |it| (it.hidden(), it.buckets()));
        let nodes = plan::nodes_in_equal_time(
            test_nodes,
            best.as_ref().map_or(hidden, |it| it.hidden()),
            hidden,
        );
        let variant = &self.settings.variant;
        let engine = |network: &Option<_>, nodes| SelfPlay::new(variant, network.clone(), nodes);
        let workers = (0..threads)
            .map(|_| anyhow::Ok(TestPlay([engine(candidate, nodes)?, engine(best, test_nodes)?])))
            .collect::<Result<_, _>>()?;
        let seed = scramble(!self.seed() ^ played);
        let play = |worker: &mut TestPlay, pair: u64| worker.play_pair(seed.wrapping_add(pair));
        in_parallel(workers, pairs.saturating_sub(played), play, |half_points| {
            self.state.pairs[half_points] += 1;
            listen(Event::Advanced(2));
            self.save_if_due().map(Continue)
        })?;
        self.save()?;
        let estimate = self.results().estimate().context("the test has no games")?;
        let [low, elo, high] = [estimate.low, estimate.elo, estimate.high]
            .map(|elo| elo.clamp(-LARGEST_ELO, LARGEST_ELO));
        Ok(Round {
            core_hours: self.state.core_hours,
            hidden,
            buckets,
            test_games: 2 * self.results().pairs(),
            elo,
            margin: (high - low) / 2.0,
            // Ahead by a standard error, which lets through one in six that gained nothing.
            passed: elo > (elo - low) / 2.0,
        })
    }

    fn results(&self) -> Pentanomial {
        Pentanomial(self.state.pairs.map(u64::from))
    }

    fn seed(&self) -> u64 {
        scramble(self.settings.seed) ^ self.state.round() as u64
    }

    /// Keeps a copy of the best network under a name that does not change.
    fn publish_best(&self) -> anyhow::Result<Option<Arc<Network>>> {
        let best = self.folder.network(self.state.best_round())?;
        best.iter().try_for_each(|best| self.folder.write("best.nnue", &best.to_bytes()))?;
        Ok(best)
    }

    fn save_if_due(&mut self) -> anyhow::Result<()> {
        if self.saved.0.elapsed() >= SAVE_INTERVAL { self.save() } else { Ok(()) }
    }

    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        self.state.core_hours += self.saved.1.elapsed().as_secs_f64() / 3600.0;
        self.saved = (Instant::now(), ProcessTime::now());
        self.folder.save(&self.state)
    }
}
