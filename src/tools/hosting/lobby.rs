//! The games in memory. It loads one when it is asked for, and drops it when it falls idle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;

use super::context::Context;
use super::record::Start;
use super::refusal::Refusal;
use super::room::{Command, Inbox, Mailbox, Reply, Room};
use super::secret::{GameId, Token};
use super::setup::{NewGame, Opponent, Rematch, Ticket};
use super::store::Stored;

pub(crate) struct Lobby {
    pub context: Arc<Context>,
    /// Commands are sent, and rooms closed, under this lock. So none is lost in between, and no
    /// game is ever open twice.
    rooms: Mutex<HashMap<GameId, Mailbox>>,
}

impl Lobby {
    pub fn new(context: Context) -> Arc<Self> {
        Arc::new(Self { context: Arc::new(context), rooms: Mutex::default() })
    }

    /// Returns once the game is on disk.
    pub async fn create(self: &Arc<Self>, request: NewGame) -> Result<Ticket, Refusal> {
        if request.opponent == Opponent::Engine {
            self.context.engines.admit()?;
        }
        let id = GameId::random();
        let (start, ticket) = request.start(id, &self.context.settings)?;
        self.deliver(id, Some(start), Command::Read).await?;
        Ok(ticket)
    }

    /// Whoever asks first begins the game. Asking again, or from the other seat, leads to the same.
    pub async fn rematch(self: &Arc<Self>, id: GameId, token: Token) -> Result<Ticket, Refusal> {
        let Rematch { id, start, ticket } =
            self.ask(id, |reply| Command::Rematch(token, reply)).await?;
        self.deliver(id, Some(start), Command::Read).await?;
        Ok(ticket)
    }

    /// Gives a game a command, and waits for the reply.
    pub async fn ask<T>(
        self: &Arc<Self>,
        id: GameId,
        command: impl FnOnce(Reply<T>) -> Command,
    ) -> Result<T, Refusal> {
        self.deliver(id, None, command).await
    }

    async fn deliver<T>(
        self: &Arc<Self>,
        id: GameId,
        start: Option<Start>,
        command: impl FnOnce(Reply<T>) -> Command,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.send(id, start, command(reply))?;
        answer.await.unwrap_or(Err(Refusal::Internal))
    }

    fn send(
        self: &Arc<Self>,
        id: GameId,
        start: Option<Start>,
        command: Command,
    ) -> Result<(), Refusal> {
        let mut rooms = self.rooms();
        if let Some(mailbox) = rooms.get(&id).filter(|mailbox| !mailbox.is_closed()) {
            return mailbox.send(command).or(Err(Refusal::Internal));
        }
        // A room is closed and still listed only if it panicked.
        rooms.remove(&id);
        if rooms.len() >= self.context.settings.max_games {
            return Err(Refusal::TooManyGames(self.context.settings.max_games));
        }
        let (mailbox, inbox) = mpsc::unbounded_channel();
        let _ = mailbox.send(command);
        rooms.insert(id, mailbox.clone());
        tokio::spawn(Arc::clone(self).host(id, start, mailbox, inbox));
        Ok(())
    }

    /// The life of one room.
    async fn host(
        self: Arc<Self>,
        id: GameId,
        start: Option<Start>,
        mailbox: Mailbox,
        mut inbox: Inbox,
    ) {
        let lobby = Arc::clone(&self);
        let opened = spawn_blocking(move || lobby.open(id, start, mailbox)).await;
        match opened.unwrap_or(Err(Refusal::Internal)) {
            Ok(mut room) => loop {
                room.run(&mut inbox).await;
                let mut rooms = self.rooms();
                if inbox.is_empty() {
                    rooms.remove(&id);
                    log::info!("game {id} has left memory");
                    return;
                }
            },
            Err(refusal) => {
                if let Refusal::Unreadable(why) = &refusal {
                    log::warn!("game {id} cannot be opened: {why}");
                }
                self.rooms().remove(&id);
                while let Ok(command) = inbox.try_recv() {
                    command.refuse(refusal.clone());
                }
            }
        }
    }

    fn open(
        &self,
        id: GameId,
        start: Option<Start>,
        mailbox: Mailbox,
    ) -> Result<Box<Room>, Refusal> {
        let store = &self.context.store;
        let (journal, stored) = match (store.load(id), start) {
            (Err(Refusal::NoSuchGame), Some(start)) => {
                (store.create(id, &start)?, Stored { start, records: Vec::new() })
            }
            (loaded, _) => loaded?,
        };
        Room::open(Arc::clone(&self.context), mailbox, journal, stored).map(Box::new)
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<GameId, Mailbox>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
