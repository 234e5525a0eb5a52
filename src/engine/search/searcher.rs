//! The search's face: its settings, its memory and its threads.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use super::deepening::Line;
use super::frame::Frame;
use super::history::History;
use super::shared::{Shared, Task};
use super::strength::Strength;
use super::table::Table;
use super::time::Timer;
use super::units::MAX_PLY;
use super::worker::{Worker, Workspace};
use crate::engine::eval::{Evaluator, Network, NetworkError, WdlModel};
use crate::engine::tablebase::Tablebase;
use crate::formats::report::{Report, Score};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, with_rules};
use crate::support::cpu::with_target;
use crate::support::memory::{HugeBox, ResourceError, ensure_available};

pub(crate) const DEFAULT_HASH: usize = 16;
pub(crate) const MAX_HASH: usize = 1 << 25;
pub(crate) const MAX_THREADS: usize = 1024;
pub(crate) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);
/// The stack of a thread that searches. Platforms' defaults differ, and unused pages cost nothing.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The engine's settings and what it remembers. A [`MinimaxPlayer`](crate::MinimaxPlayer) has one.
///
/// ```
/// use tabiya::{Limits, MinimaxPlayer, Strength};
///
/// let mut player = MinimaxPlayer::new(Limits::depth(8));
/// let searcher = player.searcher_mut();
/// searcher.set_hash(32)?;
/// searcher.set_threads(2)?;
/// searcher.set_lines(3);
/// searcher.set_strength(Strength::FULL);
/// searcher.clear();
/// assert_eq!(searcher.set_threads(5000), Err(tabiya::ResourceError::Threads(5000)));
/// # Ok::<(), tabiya::ResourceError>(())
/// ```
pub struct Searcher {
    /// Allocated when first needed, so that starting is quick.
    table: Option<Table>,
    /// One for each thread; likewise empty at first.
    workspaces: Vec<Workspace>,
    network: Option<Arc<Network>>,
    pub(crate) tablebase: Tablebase,
    lines: usize,
    strength: Strength,
    /// Makes a weakened engine's games differ.
    seed: u64,
    overhead: Duration,
}

impl Searcher {
    pub(crate) fn new() -> Self {
        Self {
            table: None,
            workspaces: Vec::new(),
            network: Some(Network::embedded()),
            tablebase: Tablebase::default(),
            lines: 1,
            strength: Strength::FULL,
            seed: rand::random(),
            overhead: DEFAULT_OVERHEAD,
        }
    }

    /// Replaces the hash table with an empty one of this size. The default is 16.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        match &mut self.table {
            // Clients repeat their settings, and two large tables may not fit at once.
            Some(table) if table.megabytes() == megabytes => table.clear(),
            table => *table = Some(Table::new(megabytes)?),
        }
        Ok(())
    }

    /// Sets the number of threads. With more than one, searches do not repeat exactly.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        if threads > MAX_THREADS || !can_start(threads.saturating_sub(1)) {
            return Err(ResourceError::Threads(threads));
        }
        let missing = threads.max(1).saturating_sub(self.workspaces.len());
        let bytes = missing * HugeBox::<History>::BYTES;
        ensure_available(bytes)?;
        let added: Option<Vec<_>> = (0..missing).map(|_| self.new_workspace()).collect();
        self.workspaces.extend(added.ok_or(ResourceError::Memory(bytes >> 20))?);
        self.workspaces.truncate(threads.max(1));
        Ok(())
    }

    /// Sets how many of the best lines are found and reported.
    pub fn set_lines(&mut self, lines: usize) {
        self.lines = lines.max(1);
    }

    /// Sets how well it plays.
    pub fn set_strength(&mut self, strength: Strength) {
        self.strength = strength;
    }

    /// Evaluates with the network in a file. If the file is refused, the current network stays.
    ///
    /// ```
    /// use tabiya::{Limits, MinimaxPlayer, NetworkError};
    ///
    /// let mut player = MinimaxPlayer::new(Limits::depth(8));
    /// let refusal = player.searcher_mut().load_network("no such file");
    /// assert!(matches!(refusal, Err(NetworkError::Io(_))));
    /// player.searcher_mut().use_built_in_network();
    /// ```
    pub fn load_network(&mut self, path: impl AsRef<Path>) -> Result<(), NetworkError> {
        self.set_network(Some(Arc::new(Network::load(path.as_ref())?)));
        Ok(())
    }

    /// Evaluates as it does at first.
    pub fn use_built_in_network(&mut self) {
        self.set_network(Some(Network::embedded()));
    }

    /// Uses the Syzygy tables in these folders, written like `PATH`, and no others. It returns what
    /// it found or could not read, in lines for people. It needs the `syzygy` feature.
    ///
    /// ```
    /// let mut player = tabiya::MinimaxPlayer::new(tabiya::Limits::depth(8));
    /// let notes = player.searcher_mut().set_tablebases("no such folder");
    /// assert!(notes[0].starts_with("cannot read no such folder"));
    /// ```
    pub fn set_tablebases(&mut self, folders: &str) -> Vec<String> {
        self.clear();
        self.tablebase.set_folders(folders)
    }

    /// Forgets all earlier searches and keeps the settings.
    pub fn clear(&mut self) {
        if let Some(table) = &mut self.table {
            table.clear();
        }
        for workspace in &mut self.workspaces {
            bytemuck::write_zeroes(&mut *workspace.history);
        }
        self.seed = self.seed.wrapping_add(1);
    }

    /// Evaluates with this network, or else by hand.
    pub(crate) fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.network = network;
        for workspace in &mut self.workspaces {
            workspace.evaluator = Evaluator::new(self.network.clone(), MAX_PLY);
        }
        self.clear();
    }

    /// Sets the time that is kept in hand for each move to reach the clock.
    pub(crate) fn set_overhead(&mut self, overhead: Duration) {
        self.overhead = overhead;
    }

    /// Allocates now what the first search would otherwise have to.
    pub(crate) fn prepare(&mut self) {
        self.table
            .get_or_insert_with(|| Table::new(DEFAULT_HASH).unwrap_or_else(|_| Table::minimal()));
        if self.workspaces.is_empty() {
            self.workspaces.push(self.new_workspace().expect("a few megabytes can be allocated"));
        }
    }

    /// The static evaluation for the side to move, in the centipawns that users see.
    pub(crate) fn evaluate(&self, position: &AnyPosition) -> i32 {
        let mut evaluator = Evaluator::new(self.network.clone(), 0);
        with_rules!(position, position => {
            let score = evaluator.evaluate(position);
            evaluator.wdl_model(position).centipawns(score, position.board().occupied().count())
        })
    }

    /// Searches on the calling thread and its helpers, and returns the best line. `listen` hears
    /// every line of every iteration, the last included.
    pub(crate) fn search(&mut self, task: Task, listen: &mut dyn FnMut(&Report)) -> Report {
        let started = Instant::now();
        self.prepare();
        let model = with_rules!(task.position, position => self.workspaces[0].evaluator.wdl_model(position));
        let mut best = None;
        self.run(task, started, &mut |shared, lines| {
            let reports =
                (1..).zip(lines).map(|(rank, line)| report(shared, model, started, rank, line));
            let reports: Vec<_> = reports.collect();
            reports.iter().for_each(&mut *listen);
            best = reports.into_iter().next();
        });
        best.expect("every search reports a line")
    }

    /// A search without reports, whose value stays on the evaluation's own scale.
    pub(crate) fn best_line(&mut self, task: Task) -> Line {
        self.prepare();
        self.run(task, Instant::now(), &mut |_, _| {})
    }

    /// Lazy SMP: helpers search the same position, and help only by filling the table.
    fn run(
        &mut self,
        task: Task,
        started: Instant,
        listen: &mut dyn FnMut(&Shared, &[Line]),
    ) -> Line {
        let (Some(table), [main, helpers @ ..]) = (&mut self.table, &mut self.workspaces[..])
        else {
            unreachable!("the searcher is prepared");
        };
        table.grow_older();
        let handicap = self.strength.handicap(self.seed);
        let shared = &Shared::new(task, table, &self.tablebase, handicap);
        thread::scope(|scope| {
            for workspace in helpers.iter_mut().filter(|_| handicap.is_none()) {
                let helper = move || work(shared, workspace, None, 1, &mut |_| {});
                if let Err(error) =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, helper)
                {
                    log::warn!("a search thread did not start: {error}");
                }
            }
            let _stop_helpers = StopOnDrop(shared);
            let timer = Timer::new(started, task.limits, self.overhead, task.ponder_hit);
            work(shared, main, Some(timer), self.lines, &mut |lines| listen(shared, lines))
        })
    }

    fn new_workspace(&self) -> Option<Workspace> {
        Some(Workspace {
            history: HugeBox::zeroed()?,
            evaluator: Evaluator::new(self.network.clone(), MAX_PLY),
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
        })
    }
}

/// Stops the helpers however the main thread leaves, even by a listener's panic.
struct StopOnDrop<'a>(&'a Shared<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}

/// The one place that asks for the variant and the CPU level.
fn work<'a>(
    shared: &'a Shared<'a>,
    workspace: &'a mut Workspace,
    timer: Option<Timer<'a>>,
    lines: usize,
    listen: &mut dyn FnMut(&[Line]),
) -> Line {
    with_rules!(shared.task.position, position => with_target!(target => {
        Worker::new(target, position.clone(), shared, workspace, timer).deepen(lines, listen)
    }))
}

fn report(shared: &Shared, model: WdlModel, started: Instant, rank: usize, line: &Line) -> Report {
    let pieces = shared.task.position.board().occupied().count();
    let value =
        shared.known_value.filter(|_| line.value.mate_in_moves().is_none()).unwrap_or(line.value);
    let estimate = || Score::Centipawns(model.centipawns(value.0, pieces));
    Report {
        rank,
        line: line.moves.clone(),
        score: value.mate_in_moves().map_or_else(estimate, Score::Mate),
        wdl: if line.moves.is_empty() && value.0 == 0 {
            [0, 1000, 0]
        } else {
            model.per_mille(value.0, pieces)
        },
        depth: line.depth.0 as u32,
        selective_depth: line.deepest_ply.max(line.moves.len()) as u32,
        nodes: shared.nodes.load(Relaxed),
        elapsed: started.elapsed(),
        hash_full: shared.table.fullness(),
        tablebase_hits: shared.tablebase_hits.load(Relaxed),
    }
}

/// Whether this many more threads can run at once.
fn can_start(threads: usize) -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        let wait = || drop(gate.read());
        (0..threads).all(|_| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, wait).is_ok()
        })
    })
}
