//! One open game. It waits for its disk, but never for a client.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::context::Context;
use super::engine::EngineSeat;
use super::limits::{CONNECTIONS_A_SEAT, WATCHERS};
use super::record::{Event, Record, Seat, millis};
use super::referee::{self, Request};
use super::refusal::Refusal;
use super::seated_game::SeatedGame;
use super::secret::{GameId, Token};
use super::setup::Rematch;
use super::store::{Journal, Stored};
use super::view;
use crate::rules::board::Color;

/// After a restart, how long a player who is back waits before an absent opponent's clock runs.
const GRACE: Duration = Duration::from_secs(60);
/// The pause before a room tries again to store something that nobody asked for.
const RETRY: Duration = Duration::from_secs(1);

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;
/// It needs no bound, since each connection waits for one reply before it sends again.
pub(crate) type Mailbox = mpsc::UnboundedSender<Command>;
pub(crate) type Inbox = mpsc::UnboundedReceiver<Command>;

pub(crate) enum Command {
    Enter(Option<Token>, Reply<Subscription>),
    Leave(Option<Color>),
    Act(Color, Request, Reply<()>),
    Join { invitation: Token, name: String, token: Token, reply: Reply<Color> },
    Rematch(Token, Reply<Rematch>),
    Read(Reply<SeatedGame>),
}

impl Command {
    pub fn refuse(self, refusal: Refusal) {
        match self {
            Self::Enter(_, reply) => drop(reply.send(Err(refusal))),
            Self::Leave(_) => {}
            Self::Act(_, _, reply) => drop(reply.send(Err(refusal))),
            Self::Join { reply, .. } => drop(reply.send(Err(refusal))),
            Self::Rematch(_, reply) => drop(reply.send(Err(refusal))),
            Self::Read(reply) => drop(reply.send(Err(refusal))),
        }
    }
}

/// A connection's place in a room, which keeps the room in memory.
pub(crate) struct Subscription {
    /// The rules, as a page draws and explains them.
    pub variant: serde_json::Value,
    /// `None` for a watcher.
    pub side: Option<Color>,
    /// Only the newest state is kept, so a slow reader costs nothing.
    pub states: watch::Receiver<Arc<str>>,
    mailbox: Mailbox,
}

impl Subscription {
    pub async fn act(&self, request: Request) -> Result<(), Refusal> {
        let (reply, answer) = oneshot::channel();
        let _ =
            self.mailbox.send(Command::Act(self.side.ok_or(Refusal::Watching)?, request, reply));
        answer.await.unwrap_or(Err(Refusal::Internal))
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let _ = self.mailbox.send(Command::Leave(self.side));
    }
}

/// Whether the clocks are held because the server was down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    None,
    /// Until the player to move is back.
    Open,
    /// The other player is back, so until this moment at the latest.
    Until(Instant),
}

pub(crate) struct Room {
    context: Arc<Context>,
    mailbox: Mailbox,
    seated: SeatedGame,
    journal: Arc<Mutex<Journal>>,
    states: watch::Sender<Arc<str>>,
    players: [usize; 2],
    watchers: usize,
    last_heard: Instant,
    pause: Pause,
    engine: EngineSeat,
    /// Whether anything has happened since the last state went out.
    changed: bool,
}

impl Room {
    pub fn open(
        context: Arc<Context>,
        mailbox: Mailbox,
        journal: Journal,
        stored: Stored<GameId>,
    ) -> Result<Self, Refusal> {
        let idle_since = match stored.records.last().map(|(_, record)| &record.event) {
            Some(&Event::Idle { run, at }) if run == context.run => Some(Duration::from_millis(at)),
            _ => None,
        };
        let mut seated = SeatedGame::new(stored.start, &context.settings.variants)
            .map_err(Refusal::Unreadable)?;
        for (line, record) in stored.records {
            seated
                .apply(record)
                .map_err(|why| Refusal::Unreadable(format!("line {line}: {why}")))?;
        }
        let mut pause = Pause::None;
        match idle_since {
            Some(since) => seated.charge(context.started.elapsed().saturating_sub(since)),
            None if seated.is_on_the_clock() => pause = Pause::Open,
            None => {}
        }
        Ok(Self {
            context,
            mailbox,
            seated,
            journal: Arc::new(Mutex::new(journal)),
            states: watch::Sender::default(),
            players: [0; 2],
            watchers: 0,
            last_heard: Instant::now(),
            pause,
            engine: EngineSeat::new(),
            changed: false,
        })
    }

    /// Serves until the room has been idle for long enough, and is fit to be dropped.
    pub async fn run(&mut self, inbox: &mut Inbox) {
        loop {
            self.update().await;
            let alarm = self.next_alarm();
            tokio::select! {
                biased;
                after = self.engine.advance(&self.seated.game) => {
                    if let Some(after) = after {
                        self.commit_or_wait(referee::difference(&self.seated.game, &after)).await;
                    }
                }
                Some(command) = inbox.recv() => self.handle(command).await,
                () = sleep(alarm) => {
                    if self.idle_in() == Some(Duration::ZERO) && self.note_idleness().await {
                        return;
                    }
                }
            }
        }
    }

    async fn handle(&mut self, command: Command) {
        match command {
            Command::Enter(token, reply) => drop(reply.send(self.enter(token))),
            Command::Leave(side) => {
                *self.connections(side) -= 1;
                self.changed |= side.is_some();
            }
            Command::Act(side, request, reply) => drop(reply.send(self.act(side, request).await)),
            Command::Join { invitation, name, token, reply } => {
                drop(reply.send(self.join(&invitation, name, token).await));
            }
            Command::Rematch(token, reply) => drop(reply.send(self.rematch(token).await)),
            Command::Read(reply) => drop(reply.send(Ok(self.seated.clone()))),
        }
        self.last_heard = Instant::now();
    }

    fn connections(&mut self, side: Option<Color>) -> &mut usize {
        side.map_or(&mut self.watchers, |side| &mut self.players[side.index()])
    }

    fn enter(&mut self, token: Option<Token>) -> Result<Subscription, Refusal> {
        let seat = token.map(|token| self.seated.seat_held_by(&token).ok_or(Refusal::WrongToken));
        let side = seat.transpose()?;
        let (limit, what) =
            side.map_or((WATCHERS, "watchers"), |_| (CONNECTIONS_A_SEAT, "connections to a seat"));
        if *self.connections(side) >= limit {
            return Err(Refusal::TooManyConnections(limit, what));
        }
        *self.connections(side) += 1;
        self.changed = true;
        Ok(Subscription {
            variant: view::variant_of(&self.seated),
            side,
            states: self.states.subscribe(),
            mailbox: self.mailbox.clone(),
        })
    }

    async fn act(&mut self, side: Color, request: Request) -> Result<(), Refusal> {
        let records = referee::decide(&self.seated, side, request, &mut self.engine.player)?;
        let plies = self.seated.scoresheet.len();
        self.commit(records).await?;
        if self.seated.scoresheet.len() < plies {
            // Its opinion was of a position that has been taken back.
            self.engine = EngineSeat::new();
        }
        Ok(())
    }

    async fn join(
        &mut self,
        offered: &Token,
        name: String,
        token: Token,
    ) -> Result<Color, Refusal> {
        if let Some(side) = self.seated.seat_held_by(&token) {
            return Ok(side);
        }
        let opens =
            |seat: &Seat| matches!(seat, Seat::Empty { invitation } if invitation.matches(offered));
        let side = Color::ALL.into_iter().find(|&side| opens(self.seated.seat(side)));
        let side = side.ok_or(Refusal::WrongInvitation)?;
        let event = Event::Join { side: side.into(), name, token };
        self.commit(vec![Record::plain(event)]).await?;
        Ok(side)
    }

    async fn rematch(&mut self, token: Token) -> Result<Rematch, Refusal> {
        let side = self.seated.seat_held_by(&token).ok_or(Refusal::WrongToken)?;
        self.seated.game.outcome().ok_or(Refusal::BadOffer("the game is not over yet"))?;
        let game = self.seated.rematch.map_or_else(GameId::random, |(_, game)| game);
        if self.seated.rematch.is_none() {
            if self.seated.seat(!side).level().is_some() {
                self.context.engines.admit()?;
            }
            self.commit(vec![Record::plain(Event::Rematch { by: side.into(), game })]).await?;
        }
        Ok(Rematch::of(&self.seated, game, side, token))
    }

    /// The only way that the game changes: on disk first.
    async fn commit(&mut self, records: Vec<Record>) -> Result<(), Refusal> {
        let journal = Arc::clone(&self.journal);
        let records = spawn_blocking(move || {
            let mut journal = journal.lock().unwrap_or_else(PoisonError::into_inner);
            journal.append(&records).map(|()| records)
        });
        for record in records.await?? {
            self.seated.apply(record).map_err(Refusal::Unreadable)?;
        }
        // Whatever the engine was considering is out of date.
        self.engine.interrupt();
        self.changed = true;
        Ok(())
    }

    /// Commits what the room will come to again by itself, should the disk fail now.
    async fn commit_or_wait(&mut self, records: Vec<Record>) {
        if self.commit(records).await.is_err() {
            self.seated.game.stop_clock();
            sleep(RETRY).await;
        }
    }

    /// Brings the clocks and the engine in line with the game, and tells everyone.
    async fn update(&mut self) {
        if self.seated.is_on_the_clock() {
            let end = referee::check_flag(&self.seated.game);
            if !end.is_empty() {
                self.commit_or_wait(end).await;
            }
        }
        if let Some(level) = self.seated.engine_to_move().filter(|_| self.engine.is_idle()) {
            self.engine.queue(&self.context.engines, level);
        }
        self.review_pause();
        self.drive_clock();
        if std::mem::take(&mut self.changed) {
            let online = self.players.map(|connections| connections > 0);
            let state = view::state(&self.seated, online, self.pause != Pause::None);
            self.states.send_replace(state.into());
        }
    }

    fn review_pause(&mut self) {
        let mover = self.seated.game.side_to_move();
        let is_back = |side: Color| self.players[side.index()] > 0;
        self.pause = match self.pause {
            _ if is_back(mover) || !self.seated.is_on_the_clock() => Pause::None,
            Pause::Open if is_back(!mover) => Pause::Until(Instant::now() + GRACE),
            Pause::Until(end) if end <= Instant::now() => Pause::None,
            pause => pause,
        };
    }

    /// The engine is not charged for its wait for a thread.
    fn drive_clock(&mut self) {
        let held = self.pause != Pause::None || self.engine.is_queued();
        let (ran, runs) = (self.time_left().is_some(), self.seated.is_on_the_clock() && !held);
        if runs {
            self.seated.game.start_clock()
        } else {
            self.seated.game.stop_clock()
        }
        self.changed |= ran != runs;
    }

    /// On the clock that is running, if one is.
    fn time_left(&self) -> Option<Duration> {
        let clock = self.seated.game.clock()?;
        clock.running().map(|side| clock.remaining(side))
    }

    /// How soon the room may leave memory, unless someone is in it.
    fn idle_in(&self) -> Option<Duration> {
        let empty = self.players == [0; 2] && self.watchers == 0;
        (empty && self.engine.is_idle())
            .then(|| self.context.settings.idle.saturating_sub(self.last_heard.elapsed()))
    }

    fn next_alarm(&self) -> Duration {
        let grace = match self.pause {
            Pause::Until(end) => Some(end.saturating_duration_since(Instant::now())),
            Pause::None | Pause::Open => None,
        };
        let alarms = [self.time_left(), self.idle_in(), grace];
        alarms.into_iter().flatten().min().unwrap_or(Duration::MAX)
    }

    /// Stores the moment, so that a running clock goes on running on disk.
    async fn note_idleness(&mut self) -> bool {
        if self.time_left().is_none() {
            return true;
        }
        let event =
            Event::Idle { run: self.context.run, at: millis(self.context.started.elapsed()) };
        let noted = self.commit(vec![Record::timed(event, &self.seated.game)]).await.is_ok();
        if !noted {
            sleep(RETRY).await;
        }
        noted
    }
}
