//! The HTTP routes.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State, WebSocketUpgrade};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};

use super::connection::Connection;
use super::guard::guard;
use super::http::JsonBody;
use super::{analysis, notebooks, reports, socket};
use crate::engine::search::Strength;
use crate::tools::hosting::limits::MESSAGE_BYTES;
use crate::tools::hosting::lobby::Lobby;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::room::Command;
use crate::tools::hosting::secret::{GameId, Token};
use crate::tools::hosting::setup::{NewGame, Ticket, tidy_name};
use crate::tools::hosting::view;

type Shared = State<Arc<Lobby>>;
type Body<T> = JsonBody<T, MESSAGE_BYTES>;

/// A release build holds the pages, and a debug build reads them at each request.
#[derive(rust_embed::Embed)]
#[folder = "assets/web"]
struct Assets;

pub(super) fn router(lobby: Arc<Lobby>) -> Router {
    let (play, analyse) = (async || asset("index.html"), async || asset("analysis.html"));
    Router::new()
        .route("/", get(play))
        .route("/game/{id}", get(play))
        .route("/analysis", get(analyse))
        .route("/analysis/{id}", get(analyse))
        .route("/assets/{*name}", get(async |Path(name): Path<String>| asset(&name)))
        .route("/api/variants", get(variants))
        .route("/api/levels", get(levels))
        .route("/api/games", post(create))
        .route("/api/games/{id}", get(summary))
        .route("/api/games/{id}/join", post(join))
        .route("/api/games/{id}/rematch", post(rematch))
        .route("/api/games/{id}/socket", get(connect))
        .route("/api/games/{id}/variant", get(variant))
        .route("/api/games/{id}/positions", get(positions))
        .route("/api/games/{id}/pgn", get(pgn))
        .nest("/api/analysis", analysis::router(Arc::clone(&lobby.context)))
        .nest("/api/analyses", notebooks::router(Arc::clone(&lobby.context)))
        .nest("/api/reports", reports::router(Arc::clone(&lobby.context)))
        .fallback(async || Refusal::NoSuchRoute)
        // Each route has a limit of its own.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(Arc::clone(&lobby), guard))
        .with_state(lobby)
}

fn asset(name: &str) -> Result<Response, Refusal> {
    let file = Assets::get(name).ok_or(Refusal::NoSuchRoute)?;
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    Ok(([(header::CONTENT_TYPE, kind)], file.data).into_response())
}

async fn variants(State(lobby): Shared) -> Json<Vec<Value>> {
    let settings = &lobby.context.settings;
    let mut names = settings.variants.names();
    names.sort_by_key(|&name| name != settings.usual_variant.name());
    let variants = names.into_iter().filter_map(|name| settings.variants.get(name).ok());
    Json(variants.map(|variant| view::variant(&variant)).collect())
}

async fn levels() -> Json<Vec<Value>> {
    let strengths = (0..).map_while(Strength::level).zip(0..);
    Json(strengths.map(|(it, level)| json!({ "level": level, "rating": it.rating() })).collect())
}

async fn create(State(lobby): Shared, body: Body<NewGame>) -> Result<Json<Ticket>, Refusal> {
    lobby.create(body.0).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Guest {
    invitation: Token,
    #[serde(default)]
    name: String,
    /// A guest who draws it can ask again, should the answer be lost.
    token: Option<Token>,
}

async fn join(
    State(lobby): Shared,
    Path(id): Path<String>,
    body: Body<Guest>,
) -> Result<Json<Ticket>, Refusal> {
    let Guest { invitation, name, token } = body.0;
    let (id, name) = (id.parse()?, tidy_name(&name)?);
    let token = token.map_or_else(|| Ok(Token::random()), Token::well_formed)?;
    let side = lobby
        .ask(id, |reply| Command::Join { invitation, name, token: token.clone(), reply })
        .await?;
    Ok(Json(Ticket { id: id.to_string(), side: side.into(), token, invitation: None }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Holder {
    token: Token,
}

async fn rematch(
    State(lobby): Shared,
    Path(id): Path<String>,
    body: Body<Holder>,
) -> Result<Json<Ticket>, Refusal> {
    lobby.rematch(id.parse()?, body.0.token).await.map(Json)
}

async fn summary(State(lobby): Shared, Path(id): Path<String>) -> Result<Json<Value>, Refusal> {
    Ok(Json(view::summary(&lobby.ask(id.parse()?, Command::Read).await?)))
}

/// Even an unknown game gets its socket: a page cannot read why a handshake failed.
async fn connect(
    State(lobby): Shared,
    Path(id): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Response {
    Connection::accept(upgrade, MESSAGE_BYTES, |client| socket::serve(client, lobby, id))
}

async fn variant(State(lobby): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let seated = lobby.ask(id.parse()?, Command::Read).await?;
    Ok(Json(view::variant_of(&seated)).into_response())
}

async fn positions(State(lobby): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let seated = lobby.ask(id.parse()?, Command::Read).await?;
    Ok(Json(view::positions(&seated.game)).into_response())
}

async fn pgn(State(lobby): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let id: GameId = id.parse()?;
    let seated = lobby.ask(id, Command::Read).await?;
    let name = (header::CONTENT_DISPOSITION, format!("attachment; filename=\"tabiya-{id}.pgn\""));
    Ok(([view::PGN_TYPE], [name], view::pgn(&seated)).into_response())
}
