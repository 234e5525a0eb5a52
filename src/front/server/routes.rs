//! The HTTP routes.

use std::sync::Arc;

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Path, State, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::Value;

use super::guard::guard;
use super::limits::MESSAGE_BYTES;
use super::lobby::Lobby;
use super::refusal::Refusal;
use super::room::Command;
use super::secret::{GameId, Token};
use super::setup::{NewGame, Ticket, tidy_name};
use super::{page, socket, view};

type Shared = State<Arc<Lobby>>;
type Body<T> = Result<Json<T>, JsonRejection>;

pub(super) fn router(lobby: Arc<Lobby>) -> Router {
    Router::new()
        .route("/", get(page::index))
        .route("/game/{id}", get(page::index))
        .route("/assets/{name}", get(page::asset))
        .route("/api/variants", get(variants))
        .route("/api/games", post(create))
        .route("/api/games/{id}/join", post(join))
        .route("/api/games/{id}/socket", get(connect))
        .route("/api/games/{id}/positions", get(positions))
        .route("/api/games/{id}/pgn", get(pgn))
        .fallback(async || Refusal::NoSuchRoute)
        .layer(DefaultBodyLimit::max(MESSAGE_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&lobby), guard))
        .with_state(lobby)
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self::TooLarge,
            _ => Self::BadRequest(rejection.body_text()),
        }
    }
}

async fn variants(State(lobby): Shared) -> Json<Vec<Value>> {
    let settings = &lobby.house.settings;
    let mut names = settings.variants.names();
    names.sort_by_key(|&name| name != settings.usual_variant.name());
    let variants = names.into_iter().filter_map(|name| settings.variants.get(name).ok());
    Json(variants.map(|variant| view::variant(&variant)).collect())
}

async fn create(State(lobby): Shared, body: Body<NewGame>) -> Result<Json<Ticket>, Refusal> {
    lobby.create(body?.0).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Guest {
    invitation: Token,
    #[serde(default)]
    name: String,
}

async fn join(
    State(lobby): Shared,
    Path(id): Path<String>,
    body: Body<Guest>,
) -> Result<Json<Ticket>, Refusal> {
    let Guest { invitation, name } = body?.0;
    let (id, name) = (id.parse()?, tidy_name(&name)?);
    let (side, token) = lobby.ask(id, |reply| Command::Join { invitation, name, reply }).await?;
    Ok(Json(Ticket { id: id.to_string(), side: side.into(), token, invitation: None }))
}

/// Even an unknown game gets its socket: a page cannot read why a handshake failed.
async fn connect(
    State(lobby): Shared,
    Path(id): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .max_message_size(MESSAGE_BYTES)
        .max_frame_size(MESSAGE_BYTES)
        .read_buffer_size(512)
        .write_buffer_size(0)
        .on_upgrade(|socket| socket::serve(socket, lobby, id))
}

async fn positions(State(lobby): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let table = lobby.ask(id.parse()?, Command::Read).await?;
    Ok(Json(view::positions(&table.game)).into_response())
}

async fn pgn(State(lobby): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let id: GameId = id.parse()?;
    let table = lobby.ask(id, Command::Read).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/x-chess-pgn; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"tabiya-{id}.pgn\"")),
    ];
    Ok((headers, view::pgn(&table)).into_response())
}
