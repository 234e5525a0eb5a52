//! The routes under `/api/analysis`.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequest, Query, Request, State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::document::Document;
use super::import::Source;
use super::line::Line;
use super::socket;
use crate::front::server::body::{self, JsonBody};
use crate::front::server::connection::Connection;
use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::{FILE_BYTES, LINE_BYTES};
use crate::tools::hosting::record::Side;
use crate::tools::hosting::referee::read_move;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::view;

type Shared = State<Arc<Context>>;

pub(in crate::front::server) fn router<S>(context: Arc<Context>) -> Router<S> {
    Router::new()
        .route("/position", post(position))
        .route("/import", post(import))
        .route("/export", post(export))
        .route("/socket", get(connect))
        .with_state(context)
}

#[derive(Deserialize)]
struct Step {
    #[serde(flatten)]
    line: Line,
    /// One more move, as a person would type it.
    #[serde(rename = "move")]
    text: Option<String>,
}

async fn position(
    State(context): Shared,
    JsonBody(step): JsonBody<Step, LINE_BYTES>,
) -> Result<Json<Value>, Refusal> {
    let (mut game, mut played) = (step.line.game(&context.settings.variants)?, None);
    if let Some(text) = step.text {
        let mv = read_move(&game, &text)?;
        played = Some(view::played(game.position(), mv));
        game.advance(mv);
    }
    Ok(Json(json!({
        "played": played,
        "position": view::position(&game),
        "turn": Side::from(game.side_to_move()),
        "legal": view::move_texts(&game),
        "outcome": view::outcome(&game),
    })))
}

#[derive(Deserialize)]
struct Choice {
    variant: Option<String>,
    game: Option<usize>,
    encoding: Option<String>,
}

/// The body is a file's bytes, which may be an archive or in any encoding.
async fn import(
    State(context): Shared,
    choice: Result<Query<Choice>, QueryRejection>,
    request: Request,
) -> Result<Json<Value>, Refusal> {
    let permit = context.analysis.admit_file()?;
    let Query(choice) = choice.map_err(|error| Refusal::BadRequest(error.body_text()))?;
    let bytes = body::read(request.into_body(), FILE_BYTES).await?;
    let usual = context.settings.variant(choice.variant.as_deref())?;
    let encoding = choice.encoding.map(|name| name.parse()).transpose();
    let encoding = encoding.map_err(Refusal::bad_request)?.unwrap_or_default();
    let imported = spawn_blocking(move || {
        let _held = permit;
        let variants = &context.settings.variants;
        Source { bytes: &bytes, variants, usual, encoding }.import(choice.game)
    });
    imported.await?.map(Json)
}

async fn export(State(context): Shared, request: Request) -> Result<Response, Refusal> {
    let permit = context.analysis.admit_file()?;
    let JsonBody(document) = JsonBody::<Document, FILE_BYTES>::from_request(request, &()).await?;
    let pgn = spawn_blocking(move || {
        let _held = permit;
        document.pgn(&context.settings.variants)
    });
    Ok(([view::PGN_TYPE], pgn.await??).into_response())
}

async fn connect(State(context): Shared, upgrade: WebSocketUpgrade) -> Response {
    Connection::accept(upgrade, LINE_BYTES, |client| socket::serve(client, context))
}
