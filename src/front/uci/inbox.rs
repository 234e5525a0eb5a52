//! The queue between the two threads, and the commands that jump it.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::output::Output;
use crate::engine::search::{Limits, PonderHit};
use crate::formats::uci::{Command, Go, Reply};
use crate::rules::board::Color;
use crate::support::cancel::Cancel;
use crate::support::host;

/// The most bytes of commands that may wait.
const QUEUE_LIMIT: usize = 64 << 20;

/// What the client can still tell one command after sending it.
#[derive(Clone, Default)]
pub(super) struct Signals {
    pub stop: Cancel,
    pub ponder_hit: PonderHit,
}

pub(super) enum Job {
    Run(Command, Signals),
    /// A line that was refused. It waits its turn, so that replies keep their order.
    Report(String),
}

/// A command that takes time and has not finished.
struct Pending {
    signals: Signals,
    /// Only a search is cut short by `quit`: a count in a script is meant to finish.
    search: Option<Go>,
}

impl Pending {
    fn may_never_end(&self) -> bool {
        self.search.as_ref().is_some_and(|go| {
            let has_limit = Color::ALL.into_iter().any(|side| Limits::of_go(go, side).is_bounded())
                || go.mate.is_some();
            go.infinite || !has_limit || (go.ponder && !self.signals.ponder_hit.has_come())
        })
    }
}

#[derive(Default)]
struct State {
    /// Each job with its size.
    jobs: VecDeque<(Job, usize)>,
    queued_bytes: usize,
    pending: VecDeque<Pending>,
    searching: bool,
    closed: bool,
}

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

impl Inbox {
    /// Takes one line from the client. It returns false after `quit`.
    pub fn receive(&self, line: &str, output: &Output) -> bool {
        output.log(">", line);
        let command = match Command::parse(line) {
            Ok(Some(command)) => command,
            Ok(None) => return true,
            Err(error) => {
                self.report(error.to_string(), output);
                return true;
            }
        };
        let state = self.lock();
        match command {
            Command::IsReady if state.searching => output.send(Reply::ReadyOk),
            Command::PonderHit => {
                state.pending.back().iter().for_each(|go| go.signals.ponder_hit.announce())
            }
            Command::Stop => {
                state.pending.back().iter().for_each(|latest| latest.signals.stop.cancel());
                state.abandon_endless_searches();
            }
            Command::Quit => {
                state
                    .pending
                    .iter()
                    .filter(|go| go.search.is_some())
                    .for_each(|go| go.signals.stop.cancel());
                return false;
            }
            command => {
                self.enqueue(state, Job::Run(command, Signals::default()), line.len(), output)
            }
        }
        self.changed.notify_all();
        true
    }

    pub fn report(&self, problem: String, output: &Output) {
        let (state, bytes) = (self.lock(), problem.len());
        if state.searching {
            output.tell(problem)
        } else {
            self.enqueue(state, Job::Report(problem), bytes, output)
        }
    }

    fn enqueue<'a>(
        &'a self,
        state: MutexGuard<'a, State>,
        job: Job,
        text_bytes: usize,
        output: &Output,
    ) {
        let is_full = |state: &State| state.queued_bytes > QUEUE_LIMIT;
        // Waiting for room is safe only if the work ahead needs no `stop` from this thread.
        let is_safe =
            |state: &State| !cfg!(web_worker) && !state.pending.iter().any(Pending::may_never_end);
        let mut state = self.wait_while(state, |state| is_full(state) && is_safe(state));
        if is_full(&state) {
            return output.tell("a command was dropped: more than 64 MiB of them are waiting");
        }
        if let Job::Run(
            command @ (Command::Go(_) | Command::Bench(_) | Command::GenFens(_)),
            signals,
        ) = &job
        {
            let search = match command {
                Command::Go(go) if go.perft.is_none() => Some(go.clone()),
                _ => None,
            };
            state.pending.push_back(Pending { signals: signals.clone(), search });
        }
        let bytes = text_bytes + size_of::<Job>();
        state.queued_bytes += bytes;
        state.jobs.push_back((job, bytes));
        self.changed.notify_all();
    }

    /// No more commands will come.
    pub fn close(&self) {
        let mut state = self.lock();
        state.closed = true;
        state.abandon_endless_searches();
        self.changed.notify_all();
    }

    /// Waits for a job. It returns false once the inbox is closed and empty.
    pub fn wait_for_job(&self) -> bool {
        let idle = |state: &mut State| state.jobs.is_empty() && !state.closed;
        !self.wait_while(self.lock(), idle).jobs.is_empty()
    }

    pub fn next(&self) -> Option<Job> {
        let mut state = self.lock();
        let (job, bytes) = state.jobs.pop_front()?;
        state.queued_bytes -= bytes;
        self.changed.notify_all();
        Some(job)
    }

    /// From now until `finish`, `isready` is answered at once, and so is any that is waiting.
    pub fn begin_search(&self, output: &Output) {
        let mut state = self.lock();
        state.searching = true;
        let mut freed = 0;
        state.jobs.retain(|(job, bytes)| {
            match job {
                Job::Run(Command::IsReady, _) => output.send(Reply::ReadyOk),
                Job::Report(problem) => output.tell(problem),
                Job::Run(..) => return true,
            }
            freed += bytes;
            false
        });
        state.queued_bytes -= freed;
    }

    /// Waits until the signals make `is_released` true.
    pub fn wait_until(&self, is_released: impl Fn() -> bool) {
        drop(self.wait_while(self.lock(), |_| !is_released()));
    }

    /// The oldest command that takes time is over.
    pub fn finish(&self) {
        let mut state = self.lock();
        state.pending.pop_front();
        state.searching = false;
    }

    fn wait_while<'a>(
        &'a self,
        state: MutexGuard<'a, State>,
        condition: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        host::wait_while(&self.changed, &self.state, state, condition)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// A `stop` belongs to the latest `go`, so an earlier endless one would block it for ever.
    fn abandon_endless_searches(&self) {
        self.pending.iter().filter(|go| go.may_never_end()).for_each(|go| go.signals.stop.cancel());
    }
}
