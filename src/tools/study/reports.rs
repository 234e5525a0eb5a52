//! Reports on a player's games. One is made at a time, and the last few stay in memory. The reviews
//! behind them are kept in the data folder, so one that is asked for again is quickly made.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context as _;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, watch};
use tokio::task::spawn_blocking;

use super::line::Start;
use crate::support::cancel::Cancel;
use crate::tools::coach::{
    self, Archive, Findings, Played, Puzzle, REVIEWS_FILE, Selection, USUAL_NODES,
};
use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::REPORTS;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::secret::AnalysisId;
use crate::tools::hosting::view;

pub(crate) struct Reports {
    context: Arc<Context>,
    /// Oldest first.
    known: Mutex<Vec<Entry>>,
    maker: Arc<Semaphore>,
}

struct Entry {
    id: AnalysisId,
    cancel: Cancel,
    state: watch::Receiver<State>,
}

#[derive(Default)]
struct State {
    player: String,
    games: usize,
    reviewed: usize,
    end: Option<Result<Finished, Refusal>>,
}

struct Finished {
    page: String,
    puzzles: Vec<Value>,
    puzzles_pgn: String,
}

impl Reports {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, known: Mutex::default(), maker: Arc::new(Semaphore::new(1)) }
    }

    /// One that exists is left as it is.
    pub fn start(&self, id: AnalysisId, selection: Selection) -> Result<(), Refusal> {
        let mut known = self.known();
        if known.iter().any(|entry| entry.id == id) {
            return Ok(());
        }
        let permit = Arc::clone(&self.maker).try_acquire_owned().or(Err(Refusal::ReportBusy))?;
        let (player, games) = (selection.player().into(), selection.records.len());
        let (sender, state) = watch::channel(State { player, games, ..State::default() });
        if known.len() == REPORTS {
            known.remove(0);
        }
        let (context, cancel) = (Arc::clone(&self.context), Cancel::new());
        known.push(Entry { id, cancel: cancel.clone(), state });
        spawn_blocking(move || {
            let end = make(&context, &selection, &cancel, &sender);
            // Whoever hears of the end may start the next one at once.
            drop(permit);
            let end = end.map_err(|error| Refusal::Storage(format!("{error:#}")));
            sender.send_modify(|state| state.end = Some(end));
        });
        Ok(())
    }

    /// Stops it and forgets it. Succeeds if it is gone already.
    pub async fn remove(&self, id: AnalysisId) {
        let Some(mut entry) = self.known().extract_if(.., |it| it.id == id).next() else { return };
        entry.cancel.cancel();
        while entry.state.changed().await.is_ok() {}
    }

    /// How far it is, and its puzzles once it is done.
    pub fn progress(&self, id: AnalysisId) -> Result<Value, Refusal> {
        self.read(id, |State { player, games, reviewed, .. }, finished| {
            let puzzles = finished.map(|it| &it.puzzles);
            Some(json!({ "player": player, "games": games, "reviewed": reviewed, "puzzles": puzzles }))
        })
    }

    pub fn page(&self, id: AnalysisId) -> Result<String, Refusal> {
        self.read(id, |_, finished| Some(finished?.page.clone()))
    }

    pub fn puzzles_pgn(&self, id: AnalysisId) -> Result<String, Refusal> {
        self.read(id, |_, finished| Some(finished?.puzzles_pgn.clone()))
    }

    fn read<T>(
        &self,
        id: AnalysisId,
        pick: impl FnOnce(&State, Option<&Finished>) -> Option<T>,
    ) -> Result<T, Refusal> {
        let known = self.known();
        let entry = known.iter().find(|entry| entry.id == id).ok_or(Refusal::NoSuchReport)?;
        let is_maker_gone = entry.state.has_changed().is_err();
        let state = entry.state.borrow();
        if is_maker_gone && state.end.is_none() {
            return Err(Refusal::Internal);
        }
        let finished =
            state.end.as_ref().map(Result::as_ref).transpose().map_err(Refusal::clone)?;
        pick(&state, finished).ok_or_else(|| Refusal::bad_request("this report is not done yet"))
    }

    fn known(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn make(
    context: &Context,
    selection: &Selection,
    cancel: &Cancel,
    state: &watch::Sender<State>,
) -> anyhow::Result<Finished> {
    let path = context.settings.data.join(REVIEWS_FILE);
    let mut archive = Archive::open(&path, USUAL_NODES).context(REVIEWS_FILE)?;
    let new = archive.lacks(&selection.records);
    state.send_modify(|state| state.reviewed = state.games - new.len());
    let threads = (0..context.settings.analysis_threads).map(|_| {
        let mut turns = context.analysis.turns();
        move || turns.wait()
    });
    let count = || state.send_modify(|state| state.reviewed += 1);
    archive.review(&new, threads, cancel, count).context(REVIEWS_FILE)?;
    let games = selection.reviewed(&archive);
    let puzzles: Vec<_> = games.iter().flat_map(Played::puzzles).collect();
    Ok(Finished {
        page: coach::page(selection.player(), &Findings::of(&games))?,
        puzzles: puzzles.iter().map(shown).collect(),
        puzzles_pgn: puzzles.iter().map(Puzzle::pgn).collect(),
    })
}

fn shown(Puzzle { source, played, best, reason, solution }: &Puzzle) -> Value {
    let tags = ["White", "Black"].into_iter().filter_map(|name| Some((name, source.tag(name)?)));
    let mut puzzle = json!(Start::of(solution.start()));
    puzzle["tags"] = json!(tags.collect::<Vec<_>>());
    puzzle["played"] = view::played(solution.start(), *played);
    puzzle["best"] = view::played(solution.start(), *best);
    puzzle["reason"] = (*reason).into();
    puzzle
}
