//! The one engine. UCI, the players, the server and the review are its clients.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::eval::{Evaluator, Network, NetworkError, WdlModel};
use super::search::{
    Limits, Pv, Report, Shared, Strength, Tables, Task, ThreadData, TimeLeft, Timekeeping, Timer,
    TranspositionTable, search_in_parallel, time_of,
};
use super::settings::Settings;
use super::tablebase::{Outlook, Tablebase, TablebaseError, Wdl};
use crate::formats::polyglot::Book;
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, with_rules};
use crate::support::cancel::Cancel;
use crate::support::crew::Crew;
use crate::support::host::Instant;
use crate::support::memory::{ResourceError, ensure_available};

/// A glance at a book move gives the score and the expected reply that go with any other move.
const BOOK_DEPTH: u32 = 6;
pub(super) const DEFAULT_HASH: usize = 16;
pub(crate) const MAX_HASH: usize = 1 << 25;
pub(crate) const MAX_THREADS: usize = 1024;
pub(super) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

/// The engine: its settings, and what it remembers from one search to the next.
///
/// ```
/// use tabiya::{Cancel, Game, Limits, Searcher, Strength};
///
/// let mut searcher = Searcher::new();
/// let report = searcher.analyse(&Game::new(), &Limits::depth(8), &Cancel::new(), |report| {
///     println!("depth {}: {}", report.depth, report.score);
/// });
/// assert!(report.best_move().is_some());
///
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
    tables: Option<Tables>,
    /// One for each thread; likewise empty at first.
    threads: Vec<ThreadData>,
    crew: Crew,
    network: Option<Arc<Network>>,
    pub(crate) tablebase: Tablebase,
    multi_pv: usize,
    /// Training games leave this out, or the network would learn it and have it applied twice.
    pub(crate) scales_by_material: bool,
    pub(crate) settings: Settings,
    /// Makes a weakened engine's games differ.
    seed: u64,
    timekeeping: Timekeeping,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Searcher {
    /// An engine at full strength, with one thread and the built-in network.
    pub fn new() -> Self {
        Self {
            tables: None,
            threads: Vec::new(),
            crew: Crew::default(),
            network: Some(Network::embedded()),
            tablebase: Tablebase::default(),
            multi_pv: 1,
            scales_by_material: true,
            settings: Settings::default(),
            seed: rand::random(),
            timekeeping: Timekeeping { overhead: DEFAULT_OVERHEAD, node_rate: None },
        }
    }

    /// Searches the game's position and returns the best line. `listen` hears each iteration.
    pub fn analyse(
        &mut self,
        game: &Game,
        limits: &Limits,
        cancel: &Cancel,
        mut listen: impl FnMut(&Report),
    ) -> Report {
        self.search(Task::of(game, limits, cancel), &mut listen)
    }

    /// Replaces the transposition table with an empty one of this size. The default is 16.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        match &mut self.tables {
            // Clients repeat their settings, and two large tables may not fit at once.
            Some(tables) if tables.tt.megabytes() == megabytes => tables.clear(&self.crew),
            tables => *tables = Some(Tables::new(TranspositionTable::new(megabytes, &self.crew)?)),
        }
        Ok(())
    }

    /// Sets the number of threads. With more than one, searches do not repeat exactly.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        let crew = (threads <= MAX_THREADS).then(|| Crew::new(threads)).flatten();
        let crew = crew.ok_or(ResourceError::Threads(threads))?;
        let missing = threads.max(1).saturating_sub(self.threads.len());
        let bytes = missing * ThreadData::BYTES;
        ensure_available(bytes)?;
        let added: Option<Vec<_>> = (0..missing).map(|_| ThreadData::new(None)).collect();
        self.threads.extend(added.ok_or(ResourceError::Memory(bytes >> 20))?);
        self.threads.truncate(crew.size());
        self.crew = crew;
        Ok(())
    }

    /// Sets how many of the best lines are found and reported.
    #[doc(alias = "MultiPV")]
    pub fn set_lines(&mut self, lines: usize) {
        self.multi_pv = lines.max(1);
    }

    /// Sets how well it plays.
    pub fn set_strength(&mut self, strength: Strength) {
        (self.settings.skill, self.settings.limit_strength) = (strength, false);
    }

    /// Evaluates with the network in a file, wherever the rules are those that it was made for. If
    /// the file is refused, the current network stays.
    ///
    /// ```
    /// let refusal = tabiya::Searcher::new().load_network("no such file");
    /// assert!(matches!(refusal, Err(tabiya::NetworkError::Io(_))));
    /// ```
    pub fn load_network(&mut self, path: impl AsRef<Path>) -> Result<(), NetworkError> {
        self.set_network(Some(Arc::new(Network::load(path.as_ref())?)));
        Ok(())
    }

    /// Evaluates as it does at first.
    pub fn use_built_in_network(&mut self) {
        self.set_network(Some(Network::embedded()));
    }

    /// Uses the Syzygy tables in these folders and no others, and returns the number of files. If a
    /// folder or a file is refused, the current tables stay. It needs the `syzygy` feature.
    ///
    /// ```
    /// let refusal = tabiya::Searcher::new().load_tablebases(["no such folder"]);
    /// assert!(matches!(refusal, Err(tabiya::TablebaseError::Folder(..))));
    /// ```
    pub fn load_tablebases(
        &mut self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<usize, TablebaseError> {
        self.tablebase.load(folders).inspect(|_| self.clear())
    }

    /// The tablebases' result for the side to move, with the fifty-move count as it stands. A win
    /// that they cannot prove to come in time counts as cursed.
    pub fn probe_wdl(&self, position: &Chess) -> Option<Wdl> {
        self.tablebase.outlook(position).map(Outlook::proven)
    }

    /// The plies to the next capture, pawn move or mate with best play: negative when losing, and
    /// zero in a draw. The tables round some distances down by one.
    pub fn probe_dtz(&self, position: &Chess) -> Option<i32> {
        self.tablebase.dtz(position)
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.crew.size()
    }

    /// Narrows `limits` to a move from the book, if there is one. It returns the book's moves and
    /// their weights.
    pub(crate) fn consult_book(
        &self,
        game: &Game,
        limits: &mut Limits,
    ) -> Option<Vec<(Move, u16)>> {
        let AnyPosition::Chess(position) = game.position() else { return None };
        let book = self.settings.book.as_ref().filter(|_| self.settings.own_book)?;
        let moves = book.moves(position, game.moves().next_back());
        (limits.moves, limits.depth) = (vec![Book::choose(&moves)?], Some(BOOK_DEPTH));
        Some(moves)
    }

    /// Forgets all earlier searches and keeps the settings.
    pub fn clear(&mut self) {
        if let Some(tables) = &mut self.tables {
            tables.clear(&self.crew);
        }
        self.crew.for_each(&mut self.threads, ThreadData::forget);
        self.seed = self.seed.wrapping_add(1);
    }

    /// Evaluates with this network, and other rules with their built-in one; or else all by hand.
    pub(crate) fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.network = network;
        self.clear();
    }

    /// Sets the time that is kept in hand for each move to reach the clock.
    pub(crate) fn set_overhead(&mut self, overhead: Duration) {
        self.timekeeping.overhead = overhead;
    }

    /// Counts this many nodes as a millisecond. With 0, time is real.
    pub(crate) fn set_node_rate(&mut self, nodes: u64) {
        self.timekeeping.node_rate = NonZeroU64::new(nodes);
    }

    /// Allocates now what the first search would otherwise have to.
    pub(crate) fn prepare(&mut self) {
        self.tables.get_or_insert_with(|| {
            let tt = TranspositionTable::new(DEFAULT_HASH, &self.crew);
            Tables::new(tt.unwrap_or_else(|_| TranspositionTable::minimal()))
        });
        if self.threads.is_empty() {
            self.threads.push(ThreadData::new(None).expect("a few megabytes can be allocated"));
        }
    }

    fn network_for(&self, position: &AnyPosition) -> Option<Arc<Network>> {
        let network = self.network.as_ref()?;
        if network.features.suits(position) {
            Some(network.clone())
        } else {
            Network::built_in_for(position)
        }
    }

    /// Refuses a variant's network for other rules. One for chess may stay loaded in any variant.
    pub(crate) fn check_network(&self, position: &AnyPosition) -> Result<(), String> {
        match self.network.as_ref().map(|network| &network.features) {
            Some(features) if features.variant.is_some() && !features.suits(position) => {
                Err(format!(
                    "the network is for {}, not {}",
                    features.name(),
                    Variant::of(position).name()
                ))
            }
            _ => Ok(()),
        }
    }

    /// The static evaluation for the side to move, with no search.
    pub fn evaluate(&self, position: &AnyPosition) -> Score {
        let mut evaluator = Evaluator::new(self.network_for(position), 0);
        with_rules!(position, position => {
            let score = evaluator.evaluate(position);
            Score::estimate(evaluator.wdl_model().centipawns(score, position.board().occupied().count()))
        })
    }

    /// Searches on the calling thread and its helpers, and returns the best line. `listen` hears
    /// every line of every iteration, the last included.
    pub(crate) fn search(&mut self, task: Task, listen: &mut dyn FnMut(&Report)) -> Report {
        let started = Instant::now();
        self.prepare();
        let mut best = None;
        self.run(task, started, &mut |shared, pvs| {
            let reports = (1..).zip(pvs).map(|(rank, pv)| shared.report(rank, pv));
            let reports: Vec<_> = reports.collect();
            reports.iter().for_each(&mut *listen);
            best = reports.into_iter().next();
        });
        best.expect("every search reports a line")
    }

    /// A search without reports, whose value stays on the evaluation's own scale.
    pub(crate) fn best_line(&mut self, task: Task) -> Pv {
        self.prepare();
        self.run(task, Instant::now(), &mut |_, _| {})
    }

    fn run(&mut self, task: Task, started: Instant, listen: &mut dyn FnMut(&Shared, &[Pv])) -> Pv {
        let network = self.network_for(task.position);
        self.threads.iter_mut().for_each(|thread| thread.use_network(network.as_ref()));
        let tables = self.tables.as_mut().expect("the searcher is prepared");
        tables.tt.next_generation();
        let mut shared = Shared::new(
            task,
            tables,
            &self.tablebase,
            self.settings.strength().handicap(self.seed, task.position),
            started,
        );
        shared.model = network.map_or(WdlModel::HAND_SET, |network| network.wdl);
        shared.scales_by_material = self.scales_by_material && self.network.is_some();
        // A clock that counts nodes starts as the real one, and then goes its own way.
        let rate = self.timekeeping.node_rate;
        let own = tables.node_clock.filter(|_| rate.is_some());
        let clock = task
            .limits
            .clock
            .map(|clock| TimeLeft { remaining: own.unwrap_or(clock.remaining), ..clock });
        let timer = Timer::new(started, task, clock, self.timekeeping);
        let listen = &mut |pvs: &[Pv]| listen(&shared, pvs);
        let best = search_in_parallel(
            &shared,
            (&self.crew, &mut self.threads),
            timer,
            self.multi_pv,
            listen,
        );
        let nodes = shared.counters.nodes.load(Relaxed);
        tables.node_clock =
            clock.zip(rate).and_then(|(clock, rate)| clock.after(time_of(nodes, rate)));
        tables.last_value = Some(best.value);
        best
    }
}
