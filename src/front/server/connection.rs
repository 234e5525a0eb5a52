//! A WebSocket with its caps: on the size and rate of messages, and on waiting for the client.

use std::error::Error;
use std::io;
use std::time::{Duration, Instant};

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use axum::response::Response;
use tokio::time::{Interval, MissedTickBehavior, interval_at, sleep, timeout};

use crate::tools::hosting::limits::RateLimit;
use crate::tools::hosting::refusal::Refusal;

/// How long a client may take to say hello, or to make room for a message.
pub(super) const CLIENT_TIMEOUT: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(15);
/// Closing with unread input resets a connection, which can destroy its last message.
const LINGER: Duration = Duration::from_millis(500);

/// Why a connection ends.
pub(super) enum End {
    Gone,
    Refused(Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub(super) struct Connection {
    socket: WebSocket,
    rate: RateLimit,
    message_bytes: usize,
}

impl Connection {
    /// Completes the handshake, and hands the connection to `serve`.
    pub fn accept<F: Future<Output = ()> + Send + 'static>(
        upgrade: WebSocketUpgrade,
        message_bytes: usize,
        serve: impl FnOnce(Self) -> F + Send + 'static,
    ) -> Response {
        let rate = RateLimit::new(Instant::now());
        upgrade
            .max_message_size(message_bytes)
            .max_frame_size(message_bytes)
            .read_buffer_size(512)
            .write_buffer_size(0)
            .on_upgrade(move |socket| serve(Self { socket, rate, message_bytes }))
    }

    /// Tells the client of a refusal that has ended the connection.
    pub async fn close(mut self, ended: Result<(), End>) {
        if let Err(End::Refused(refusal)) = ended
            && self.send_text(refusal.json()).await.is_ok()
            && self.send(Message::Close(None)).await.is_ok()
        {
            sleep(LINGER).await;
        }
    }

    /// The ping draws an answer that keeps the connection open. Pages cannot see pings.
    pub async fn send_heartbeat(&mut self) -> Result<(), End> {
        self.send(Message::Ping(Default::default())).await?;
        self.send_text(r#"{"type":"beat"}"#).await
    }

    pub async fn next_text(&mut self) -> Result<Utf8Bytes, End> {
        loop {
            let message = match self.socket.recv().await.ok_or(End::Gone)? {
                Err(error) if is_io(&error) => Err(End::Gone)?,
                read => read.or(Err(Refusal::TooLarge(self.message_bytes)))?,
            };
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

    pub async fn send_text(&mut self, text: impl Into<Utf8Bytes>) -> Result<(), End> {
        self.send(Message::Text(text.into())).await
    }

    async fn send(&mut self, message: Message) -> Result<(), End> {
        let sent = timeout(CLIENT_TIMEOUT, self.socket.send(message)).await;
        sent.or(Err(End::Gone))?.or(Err(End::Gone))
    }
}

/// When to call `send_heartbeat`.
pub(super) fn heartbeats() -> Interval {
    let mut beats = interval_at((Instant::now() + HEARTBEAT).into(), HEARTBEAT);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    beats
}

/// Whether the fault is the connection's, such as its time-out, and not a message's.
fn is_io(error: &(dyn Error + 'static)) -> bool {
    error.is::<io::Error>() || error.source().is_some_and(is_io)
}
