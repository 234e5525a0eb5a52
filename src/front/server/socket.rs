//! A game's WebSocket, from its hello to its end.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::connection::{CLIENT_TIMEOUT, Connection, End, heartbeats};
use crate::tools::hosting::lobby::Lobby;
use crate::tools::hosting::record::Side;
use crate::tools::hosting::refusal::{Refusal, parse};
use crate::tools::hosting::room::Command;
use crate::tools::hosting::secret::Token;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Greeting {
    Hello { token: Option<Token> },
}

pub(super) async fn serve(mut client: Connection, lobby: Arc<Lobby>, id: String) {
    let ended = relay(&mut client, &lobby, &id).await;
    client.close(ended).await;
}

/// Passes the game's states to the client, and the client's requests to the game.
async fn relay(client: &mut Connection, lobby: &Arc<Lobby>, id: &str) -> Result<(), End> {
    let silent = |_| Refusal::bad_request("a connection must begin with a hello");
    let Greeting::Hello { token } =
        parse(&timeout(CLIENT_TIMEOUT, client.next_text()).await.map_err(silent)??)?;
    let mut subscription = lobby.ask(id.parse()?, |reply| Command::Enter(token, reply)).await?;
    let (side, variant) = (subscription.side.map(Side::from), subscription.variant.take());
    let welcome = json!({ "type": "welcome", "side": side, "variant": variant });
    client.send_text(welcome.to_string()).await?;
    let mut beats = heartbeats();
    loop {
        tokio::select! {
            biased;
            changed = subscription.states.changed() => {
                changed.or(Err(Refusal::Internal))?;
                let state = subscription.states.borrow_and_update().clone();
                client.send_text(&*state).await?;
            }
            _ = beats.tick() => client.send_heartbeat().await?,
            text = client.next_text() => {
                let text = text?;
                if let Err(refusal) = async { subscription.act(parse(&text)?).await }.await {
                    client.send_text(refusal.json()).await?;
                }
            }
        }
    }
}
