//! The thread that searches for one page. Pages take turns, so that none waits long for another.

use std::sync::{Arc, mpsc};
use std::thread;

use serde_json::Value;
use tokio::sync::watch;

use super::job::{Job, Request};
use super::messages::{self, LiveLines};
use crate::engine::Searcher;
use crate::engine::search::Limits;
use crate::rules::variant::Variant;
use crate::support::cancel::Cancel;
use crate::support::crew::STACK_BYTES;
use crate::tools::hosting::context::{Context, Turns};
use crate::tools::hosting::limits::{ANALYSIS_SLICE, ANALYSIS_SLICES};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::review::{Effort, MultiPv, Pv, Review};

/// For a hint, and for each of the two positions by which one move is judged.
const QUICK_NODES: u64 = 250_000;

/// Dropping it ends the search and the thread.
pub(crate) struct WorkerHandle {
    jobs: mpsc::Sender<Job>,
    current: Cancel,
    /// Each report replaces the one before, so a slow reader costs nothing.
    pub reports: watch::Receiver<String>,
}

impl WorkerHandle {
    pub fn spawn(context: Arc<Context>) -> Result<Self, Refusal> {
        let page = context.analysis.admit_page()?;
        let ((jobs, queue), (sender, reports)) = (mpsc::channel(), watch::channel(String::new()));
        let turns = context.analysis.turns();
        let work = move || {
            let _held = page;
            let mut worker = Worker::new(&context, turns, sender);
            queue.iter().for_each(|job| worker.run(job));
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).or(Err(Refusal::Internal))?;
        Ok(Self { jobs, current: Cancel::new(), reports })
    }

    pub fn start(&mut self, job: Job) {
        self.current = job.cancel.clone();
        // If the thread has died, `reports` says so.
        let _ = self.jobs.send(job);
    }

    pub fn stop(&self) {
        self.current.cancel();
    }
}

impl Drop for WorkerHandle {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Worker {
    reports: watch::Sender<String>,
    searcher: Searcher,
    /// The variant that the transposition table has positions of.
    variant: String,
    turns: Turns,
}

impl Worker {
    fn new(context: &Context, turns: Turns, reports: watch::Sender<String>) -> Self {
        let mut searcher = Searcher::new();
        if let Some(folders) = &context.settings.syzygy {
            searcher.tablebase.set_folders(folders);
        }
        Self { reports, searcher, variant: String::new(), turns }
    }

    fn run(&mut self, mut job: Job) {
        if job.cancel.is_cancelled() {
            return;
        }
        let variant = Variant::of(job.game.start()).name().to_owned();
        if variant != self.variant || matches!(job.request, Request::Review { .. }) {
            self.searcher.clear();
            self.variant = variant;
        }
        match job.request {
            Request::Analyse { lines } => self.analyse(&job, lines.unwrap_or(1), None),
            Request::Hint => self.analyse(&job, 1, Some(QUICK_NODES)),
            Request::Review { drawn } => {
                if drawn {
                    job.game.claim_draw();
                }
                self.review(&job, 0, &Effort::Adaptive { lines: 1 });
            }
            Request::Judge => {
                let last = job.game.moves().len() - 1;
                self.review(&job, last, &Effort::Fixed(Limits::nodes(QUICK_NODES)));
            }
            Request::Stop => {}
        }
        self.turns.give_up();
    }

    /// Searches in time slices. The transposition table carries the work from each to the next.
    fn analyse(&mut self, job: &Job, lines: usize, nodes: Option<u64>) {
        let mut live = LiveLines::new(&job.game, &self.searcher.tablebase);
        let limits = Limits { nodes, ..Limits::movetime(ANALYSIS_SLICE) };
        let finished = Pv::of_finished(&job.game);
        let slices = if finished.is_some() { 0 } else { nodes.map_or(ANALYSIS_SLICES, |_| 1) };
        finished.into_iter().for_each(|pv| live.found.update(pv));
        self.searcher.set_lines(lines);
        for _ in 0..slices {
            self.turns.give_up();
            self.turns.wait();
            let best = self.searcher.analyse(&job.game, &limits, &job.cancel, |report| {
                if live.update(report) {
                    send(&self.reports, job, live.json(false));
                }
            });
            // A search that ends well before its time has reached the greatest depth.
            if job.cancel.is_cancelled() || best.elapsed < ANALYSIS_SLICE / 2 {
                break;
            }
        }
        send(&self.reports, job, live.json(true));
    }

    fn review(&mut self, job: &Job, first: usize, effort: &Effort) {
        self.searcher.set_lines(1);
        let review = Review::of_game(&job.game, first, effort, |game, limits, progress| {
            send(&self.reports, job, messages::progress(progress));
            self.turns.wait();
            MultiPv::search(&mut self.searcher, game, limits, &job.cancel).ok_or(())
        });
        if let Ok(review) = review {
            send(&self.reports, job, messages::review(&job.game, &review));
        }
    }
}

fn send(reports: &watch::Sender<String>, job: &Job, mut report: Value) {
    if !job.cancel.is_cancelled() {
        report["id"] = job.id.into();
        reports.send_replace(report.to_string());
    }
}
