//! Pondering: thinking on the opponent's time, about the reply that is expected.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};

use super::external::CANCEL_POLL;
use crate::engine::search::{PonderHit, Report};
use crate::rules::board::Move;
use crate::rules::game::{Game, Status};
use crate::rules::position::Position;
use crate::support::cancel::Cancel;
use crate::support::crew::STACK_BYTES;

/// The game after our move and the expected reply, with its clock stopped, if it would go on.
pub(super) fn expected_game(game: &Game, best: Move, reply: Move) -> Option<Game> {
    let mut expected = game.clone();
    expected.stop_clock();
    for mv in [best, reply] {
        expected.position().is_legal(mv).then(|| expected.advance(mv))?;
        matches!(expected.status(), Status::Active | Status::Check).then_some(())?;
    }
    Some(expected)
}

/// Whether the game has gone as expected.
pub(super) fn is_ponder_hit(expected: &Game, game: &Game) -> bool {
    expected.position().key() == game.position().key() && expected.moves().eq(game.moves())
}

/// A search on another thread of this process. Dropping it stops the search, and waits for that.
pub(super) struct Pondering {
    expected: Game,
    stop: Cancel,
    hit: PonderHit,
    report: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
}

impl Pondering {
    pub fn start(
        expected: Game,
        search: impl FnOnce(&Game, &Cancel, &PonderHit) -> Report + Send + 'static,
    ) -> Option<Self> {
        let (stop, hit, (sender, report)) = (Cancel::new(), PonderHit::default(), mpsc::channel());
        let own = (expected.clone(), stop.clone(), hit.clone());
        let search = move || drop(sender.send(search(&own.0, &own.1, &own.2)));
        let thread = Some(thread::Builder::new().stack_size(STACK_BYTES).spawn(search).ok()?);
        Some(Self { expected, stop, hit, report, thread })
    }

    /// If the game has gone as expected, the search goes on as an ordinary one, to its end.
    pub fn conclude(self, game: &Game, cancel: &Cancel) -> Option<Report> {
        is_ponder_hit(&self.expected, game).then(|| self.hit.announce())?;
        loop {
            match self.report.recv_timeout(CANCEL_POLL) {
                Err(RecvTimeoutError::Timeout) if !cancel.is_cancelled() => {}
                report => return report.ok(),
            }
        }
    }
}

impl Drop for Pondering {
    fn drop(&mut self) {
        self.stop.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
