//! Cuts the tree into subtrees, and shares them among threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{panic, thread};

use crate::rules::board::Move;
use crate::rules::position::Position;

/// With this many jobs each, threads finish together and a progress bar moves smoothly.
const JOBS_PER_THREAD: usize = 128;
/// Bounds the memory for jobs, whatever number of threads is asked for.
const THREAD_LIMIT: usize = 1024;
/// A subtree of so few plies takes about as long as starting a thread.
const SMALL_DEPTH: u32 = 3;

/// Follows a long count. Any of the counting threads may call it.
pub(crate) trait Watcher: Sync {
    /// Whether to give up.
    fn cancelled(&self) -> bool {
        false
    }

    /// Hears that one more of `jobs` subtrees has been counted.
    fn finished_one_of(&self, _jobs: usize) {}
}

/// Nobody watches.
impl Watcher for () {}

/// The subtrees that lie the same number of plies below a root.
pub(super) struct Jobs<P> {
    /// Each with the index of the root move that leads to it.
    subtrees: Vec<(usize, P)>,
    /// The plies left to count in each.
    depth: u32,
    threads: usize,
}

impl<P: Position> Jobs<P> {
    /// The jobs for counting `depth` plies, at least 1, from `root`, which has these `moves`.
    pub fn new(root: &P, moves: &[Move], depth: u32, threads: usize) -> Self {
        let threads = if depth <= SMALL_DEPTH { 1 } else { threads.clamp(1, THREAD_LIMIT) };
        let subtrees = moves.iter().map(|&mv| after(root, mv)).enumerate().collect();
        let mut jobs = Self { subtrees, depth: depth - 1, threads };
        while jobs.depth > SMALL_DEPTH && jobs.subtrees.len() < JOBS_PER_THREAD * threads {
            jobs.split();
        }
        jobs
    }

    fn split(&mut self) {
        for (root_move, position) in std::mem::take(&mut self.subtrees) {
            let moves = position.legal_moves().into_iter();
            self.subtrees.extend(moves.map(|mv| (root_move, after(&position, mv))));
        }
        self.depth -= 1;
    }

    /// What `work` makes of each subtree and its depth, with the index of its root move. If `work`
    /// gives up on any, there is no result.
    pub fn run<T: Send>(
        &self,
        watcher: &dyn Watcher,
        work: impl Fn(P, u32) -> Option<T> + Sync,
    ) -> Option<Vec<(usize, T)>> {
        let next = AtomicUsize::new(0);
        let take_jobs = || {
            let mut results = Vec::new();
            while let Some((root_move, position)) = self.subtrees.get(next.fetch_add(1, Relaxed)) {
                results.push((*root_move, work(position.clone(), self.depth)?));
                watcher.finished_one_of(self.subtrees.len());
            }
            Some(results)
        };
        thread::scope(|scope| {
            // If the machine refuses a thread, the others do its share.
            let spawned: Vec<_> = (1..self.threads.min(self.subtrees.len()))
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, take_jobs).ok())
                .collect();
            let mut results = take_jobs()?;
            for thread in spawned {
                results.extend(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
            }
            Some(results)
        })
    }
}

fn after<P: Position>(position: &P, mv: Move) -> P {
    let mut next = position.clone();
    next.make(mv);
    next
}
