//! One WebSocket, from its hello to its end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval_at, sleep, timeout};

use super::limits::RateLimit;
use super::lobby::Lobby;
use super::record::Side;
use super::refusal::Refusal;
use super::room::{Command, Visit};
use super::secret::Token;

/// How long a client may take to say hello, or to make room for a message.
const PATIENCE: Duration = Duration::from_secs(10);
const BEAT: Duration = Duration::from_secs(15);
/// Closing with unread input resets a connection, which can destroy its last words.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Greeting {
    Hello { token: Option<Token> },
}

/// Why a connection ends.
enum End {
    Gone,
    Refused(Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub(super) async fn serve(socket: WebSocket, lobby: Arc<Lobby>, id: String) {
    let mut client = Client { socket, rate: RateLimit::new(Instant::now()) };
    if let Err(End::Refused(refusal)) = client.attend(&lobby, &id).await
        && client.say(refusal.json()).await.is_ok()
        && client.send(Message::Close(None)).await.is_ok()
    {
        sleep(LINGER).await;
    }
}

struct Client {
    socket: WebSocket,
    rate: RateLimit,
}

impl Client {
    async fn attend(&mut self, lobby: &Arc<Lobby>, id: &str) -> Result<(), End> {
        let silent = |_| Refusal::bad_request("a connection must begin with a hello");
        let Greeting::Hello { token } =
            parse(&timeout(PATIENCE, self.next_text()).await.map_err(silent)??)?;
        let mut visit = lobby.ask(id.parse()?, |reply| Command::Enter(token, reply)).await?;
        let welcome = json!({ "type": "welcome", "side": visit.side.map(Side::from) });
        self.say(welcome.to_string()).await?;
        let mut beats = interval_at((Instant::now() + BEAT).into(), BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                changed = visit.states.changed() => {
                    changed.or(Err(Refusal::Internal))?;
                    let state = visit.states.borrow_and_update().clone();
                    self.say(state).await?;
                }
                _ = beats.tick() => self.beat().await?,
                text = self.next_text() => self.pass_on(&text?, &visit).await?,
            }
        }
    }

    async fn pass_on(&mut self, text: &str, visit: &Visit) -> Result<(), End> {
        match async { visit.act(parse(text)?).await }.await {
            Ok(()) => Ok(()),
            Err(refusal) => self.say(refusal.json()).await,
        }
    }

    /// The ping draws an answer that keeps the connection open. Pages cannot see pings.
    async fn beat(&mut self) -> Result<(), End> {
        self.send(Message::Ping(Default::default())).await?;
        self.say(r#"{"type":"beat"}"#).await
    }

    async fn next_text(&mut self) -> Result<Utf8Bytes, End> {
        loop {
            // If the fault is not the frame's but the connection's, nobody hears the refusal.
            let message = self.socket.recv().await.ok_or(End::Gone)?.or(Err(Refusal::TooLarge))?;
            if !self.rate.admits(Instant::now()) {
                return Err(Refusal::TooFast.into());
            }
            match message {
                Message::Text(text) => return Ok(text),
                Message::Binary(_) => Err(Refusal::bad_request("messages are text, not binary"))?,
                Message::Ping(_) | Message::Pong(_) | Message::Close(_) => {}
            }
        }
    }

    async fn say(&mut self, text: impl Into<Utf8Bytes>) -> Result<(), End> {
        self.send(Message::Text(text.into())).await
    }

    async fn send(&mut self, message: Message) -> Result<(), End> {
        timeout(PATIENCE, self.socket.send(message)).await.or(Err(End::Gone))?.or(Err(End::Gone))
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text).map_err(Refusal::bad_request)
}
