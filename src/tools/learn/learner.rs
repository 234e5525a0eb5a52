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
use crate::engine::eval::{FeatureSet, Network, Shape};
use crate::play::arena::Pentanomial;
use crate::rules::board::zobrist::scramble;
use crate::rules::variant::Variant;
use crate::support::cancel::Cancel;
use crate::support::parallel::in_parallel;
use crate::tools::train::{
    DataFile, Losses, SelfPlay, Target, TestPlay, experience, for_each_game, generate,
};

/// How much of a test, and of the count of core-hours, a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Settings {
    pub variant: Variant,
    pub nodes: u64,
    /// The share of the positions that come from fast games.
    pub fast_share: f32,
    pub target: Target,
    pub finish_target: Target,
    /// How many positions the first network has learned from, in place of what its file says.
    pub prior: Option<u64>,
    /// If this is not given, rounds grow.
    pub positions: Option<u64>,
    /// The run ends with this round, which is tested.
    pub last_round: Option<usize>,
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

/// What an empty folder starts from. `None` is the hand-set evaluation.
pub(crate) enum Start {
    Usual(Option<Arc<Network>>),
    /// A folder that has started from something else is refused.
    Chosen(Option<Arc<Network>>),
}

pub(crate) struct Learner {
    /// How many positions the first network has learned from.
    pub(super) prior: u64,
    pub(super) settings: Settings,
    pub(super) folder: Folder,
    pub(super) state: State,
    /// When the state was last saved, by the wall and by the processor.
    saved: (Instant, ProcessTime),
}

impl Learner {
    /// Goes on with what the folder holds, or else starts a run in it.
    pub fn open(path: &Path, start: Start, settings: Settings) -> anyhow::Result<Self> {
        let (folder, features) = (Folder::open(path)?, FeatureSet::of(&settings.variant));
        let (Start::Usual(wanted) | Start::Chosen(wanted)) = &start;
        let state = match folder.state()? {
            Some(state) => state,
            None => folder.begin(wanted.as_deref()).map(|()| State::new(features.name()))?,
        };
        let (stored, name, first) = (&state.variant, features.name(), folder.network(0)?);
        ensure!(stored == name, "{} is learning {stored}, not {name}", path.display());
        ensure!(
            matches!(start, Start::Usual(_)) || first == *wanted,
            "{} has started from another network; leave out --from to go on, or use a new folder",
            path.display()
        );
        let best = folder.network(state.best_round())?;
        let fits = best.as_ref().is_none_or(|best| best.features == features);
        ensure!(fits, "the pieces of {name} have changed since {} began", path.display());
        let prior = first.map_or(0, |first| settings.prior.unwrap_or(experience(&first)));
        let saved = (Instant::now(), ProcessTime::now());
        let mut learner = Self { prior, settings, folder, state, saved };
        learner.shape(best.as_deref())?;
        learner.save()?;
        learner.folder.publish(learner.state.best_round())?;
        Ok(learner)
    }

    pub fn rounds(&self) -> &[Round] {
        &self.state.rounds
    }

    /// Plays a round to its end. The next goes on with its network, unless a test finds that
    /// clearly weaker than the first.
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
        let network = self.folder.network(round)?;
        let (Shape { hidden, buckets, .. }, mut test) =
            (self.shape(network.as_deref())?, (0, 0.0, 0.0));
        if plan::has_test(round) || Some(round) == self.settings.last_round {
            test = self.test(&network, listen)?;
        }
        self.save()?;
        let ((test_games, elo, margin), core_hours) = (test, self.state.core_hours);
        let passed = elo + margin >= 0.0;
        let result =
            Round { core_hours, hidden, buckets, test_games, opponent: 0, elo, margin, passed };
        self.state.rounds.push(result.clone());
        self.state.pairs = [0; 5];
        self.save()?;
        self.folder.publish(self.state.best_round())?;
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
            Pace::Fast => (fast_share, plan::fast_nodes(nodes)),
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
        let planned = plan::round_size(self.prior as f64, round);
        self.settings.positions.map_or(planned, |positions| positions as f64)
    }

    /// The shape of the network that follows `best`.
    pub(super) fn shape(&self, best: Option<&Network>) -> anyhow::Result<Shape> {
        let features = FeatureSet::of(&self.settings.variant);
        let old = best.map_or_else(|| Network::starting_point().shape, |best| best.shape);
        let (hidden, least) =
            (self.settings.hidden.unwrap_or(old.hidden), best.map_or(0, |_| old.hidden));
        ensure!(hidden >= least, "a network of {least} neurons cannot shrink to {hidden}");
        let buckets = self.settings.buckets.unwrap_or(old.buckets);
        Shape::new(&features, features.extras(), hidden, buckets).map_err(anyhow::Error::msg)
    }

    /// Plays a network against the first one, and returns the games, the Elo and its margin.
    fn test(
        &mut self,
        network: &Option<Arc<Network>>,
        listen: Listener,
    ) -> anyhow::Result<(u64, f64, f64)> {
        let Settings { test_games, test_nodes, threads, .. } = self.settings;
        let games = test_games.unwrap_or(plan::test_games(self.nodes_since_test(), test_nodes));
        let (played, pairs) = (self.results().pairs(), games.div_ceil(2));
        let (round, stage) = (self.state.round(), Stage::Testing);
        listen(Event::Began { round, stage, done: 2 * played, total: 2 * pairs });
        let (variant, first) = (&self.settings.variant, self.folder.network(0)?);
        let engine = |network: &Option<_>| SelfPlay::new(variant, network.clone(), test_nodes);
        let workers = (0..threads)
            .map(|_| anyhow::Ok(TestPlay([engine(network)?, engine(&first)?])))
            .collect::<Result<_, _>>()?;
        let seed = scramble(!self.seed() ^ played);
        let play = |worker: &mut TestPlay, pair: u64| worker.play_pair(seed.wrapping_add(pair));
        in_parallel(workers, pairs.saturating_sub(played), play, |half_points| {
            self.state.pairs[half_points] += 1;
            listen(Event::Advanced(2));
            self.save_if_due().map(Continue)
        })?;
        let estimate = self.results().estimate().context("the test has no games")?;
        let [low, elo, high] = [estimate.low, estimate.elo, estimate.high]
            .map(|elo| elo.clamp(-LARGEST_ELO, LARGEST_ELO));
        Ok((2 * self.results().pairs(), elo, (high - low) / 2.0))
    }

    fn nodes_since_test(&self) -> f64 {
        let Settings { nodes, fast_share, .. } = self.settings;
        let tested = self
            .rounds()
            .iter()
            .rposition(|round| round.test_games > 0)
            .map_or(0, |index| index + 1);
        let positions: f64 =
            (tested + 1..=self.state.round()).map(|round| self.round_size(round)).sum();
        let saved = f64::from(fast_share) * (nodes - plan::fast_nodes(nodes)) as f64;
        positions * (nodes as f64 - saved)
    }

    fn results(&self) -> Pentanomial {
        Pentanomial(self.state.pairs.map(u64::from))
    }

    fn seed(&self) -> u64 {
        scramble(self.settings.seed) ^ self.state.round() as u64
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
