//! The engine's turns, on a fixed number of threads that all games share.

use std::pin::Pin;
use std::sync::Arc;

use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinHandle, spawn_blocking};

use super::limits::{ENGINE_MOVE_TIME, ENGINE_QUEUE};
use super::refusal::Refusal;
use crate::engine::Searcher;
use crate::engine::search::{Limits, Strength};
use crate::play::player::remote::RemotePlayer;
use crate::play::player::{MinimaxPlayer, Player, play_turn};
use crate::rules::board::Color;
use crate::rules::game::{Ending, Game, Outcome};
use crate::support::cancel::Cancel;

pub(crate) struct Engines {
    threads: usize,
    /// Each turn that waits or runs holds a clone.
    free: Arc<Semaphore>,
}

impl Engines {
    pub fn new(threads: usize) -> Self {
        Self { threads, free: Arc::new(Semaphore::new(threads)) }
    }

    /// Whether another game may begin. One that has begun only ever waits.
    pub fn admit(&self) -> Result<(), Refusal> {
        let owed = Arc::strong_count(&self.free) - 1;
        (owed < self.threads * ENGINE_QUEUE).then_some(()).ok_or(Refusal::EngineBusy(self.threads))
    }
}

type QueuePlace = Pin<Box<dyn Future<Output = Result<OwnedSemaphorePermit, AcquireError>> + Send>>;

/// One game's dealings with the engine.
pub(crate) struct EngineSeat {
    turn: Turn,
    /// The player that made the last move. It answers offers, and has given back its memory.
    pub player: MinimaxPlayer,
}

/// Dropping it gives up the place in the queue, or the thread.
enum Turn {
    None,
    Queued(u8, QueuePlace),
    Thinking(RunningSearch),
}

struct RunningSearch {
    done: JoinHandle<(Game, MinimaxPlayer)>,
    cancel: Cancel,
}

impl Drop for RunningSearch {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl EngineSeat {
    pub fn new() -> Self {
        Self { turn: Turn::None, player: MinimaxPlayer::new(Limits::default()) }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.turn, Turn::None)
    }

    pub fn is_queued(&self) -> bool {
        matches!(self.turn, Turn::Queued(..))
    }

    pub fn queue(&mut self, engines: &Engines, level: u8) {
        self.turn = Turn::Queued(level, Box::pin(Arc::clone(&engines.free).acquire_owned()));
    }

    pub fn interrupt(&mut self) {
        self.turn = Turn::None;
    }

    /// Waits for the next stage: nothing when the search begins, and then the game after the move.
    /// The wait can be dropped and begun again with nothing lost.
    pub async fn advance(&mut self, game: &Game) -> Option<Game> {
        match &mut self.turn {
            Turn::None => std::future::pending().await,
            Turn::Queued(level, place) => {
                let thread = place.await.expect("the semaphore is never closed");
                self.turn = Turn::Thinking(think(*level, game.clone(), thread));
                None
            }
            Turn::Thinking(search) => {
                let done = (&mut search.done).await;
                self.turn = Turn::None;
                match done {
                    Ok((after, player)) => {
                        self.player = player;
                        Some(after)
                    }
                    Err(panic) => Some(forfeited(game.clone(), panic.to_string())),
                }
            }
        }
    }
}

fn think(level: u8, mut game: Game, thread: OwnedSemaphorePermit) -> RunningSearch {
    let cancel = Cancel::new();
    let stop = cancel.clone();
    let done = spawn_blocking(move || {
        let _held = thread;
        let mut engine = MinimaxPlayer::new(Limits::movetime(ENGINE_MOVE_TIME));
        engine.searcher_mut().set_strength(Strength::level(level.into()).unwrap_or(Strength::FULL));
        let mut players: [&mut dyn Player; 2] = [&mut engine, &mut RemotePlayer::Silent];
        if game.side_to_move() == Color::Black {
            players.reverse();
        }
        play_turn(&mut game, players, &stop);
        // Memory grows with the threads, not with the games.
        *engine.searcher_mut() = Searcher::new();
        (game, engine)
    });
    RunningSearch { done, cancel }
}

fn forfeited(mut game: Game, reason: String) -> Game {
    game.end(Outcome::win(!game.side_to_move(), Ending::Forfeit(reason)));
    game
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::time::timeout;

    use super::*;
    use crate::play::player::Offer;
    use crate::rules::chess::Chess;

    fn queued(engines: &Engines) -> EngineSeat {
        let mut seat = EngineSeat::new();
        seat.queue(engines, 10);
        seat
    }

    #[tokio::test]
    async fn the_engine_takes_a_draw_when_its_last_search_found_it_lost() {
        let lost = Chess::from_fen("rr2k3/pppppppp/8/8/8/8/6PP/6K1 w - - 0 1").unwrap();
        let (mut seat, game) = (queued(&Engines::new(1)), Game::from_position(lost));
        seat.advance(&game).await;
        let after = seat.advance(&game).await.unwrap();
        assert!(seat.player.accepts(&after, Offer::Draw));
    }

    #[tokio::test]
    async fn a_turn_waits_until_a_thread_is_free() {
        let (engines, game) = (Engines::new(1), Game::new());
        let taken = engines.free.try_acquire().unwrap();
        let mut turn = queued(&engines);
        assert!(timeout(Duration::from_millis(50), turn.advance(&game)).await.is_err());
        drop(taken);
        assert!(turn.advance(&game).await.is_none());
        assert_eq!(turn.advance(&game).await.unwrap().moves().len(), 1);
        assert_eq!(engines.free.available_permits(), 1);
    }

    #[test]
    fn a_full_queue_admits_no_new_game() {
        let engines = Engines::new(2);
        let mut turns: Vec<_> = (0..16).map(|_| queued(&engines)).collect();
        assert_eq!(engines.admit(), Err(Refusal::EngineBusy(2)));
        turns.pop();
        assert_eq!(engines.admit(), Ok(()));
    }
}
