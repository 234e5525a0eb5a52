//! The routes under `/api/analysis`. They keep nothing.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, Request, State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::connection::{Connection, End, heartbeats};
use super::http::{FileForm, JsonBody, Parameters};
use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::{FILE_BYTES, LINE_BYTES};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::view;
use crate::tools::study::{Document, Job, Step, WorkerHandle};

/// The first iterations come faster than anyone can read them.
const REPORT_GAP: Duration = Duration::from_millis(40);

type Shared = State<Arc<Context>>;

pub(super) fn router<S>(context: Arc<Context>) -> Router<S> {
    Router::new()
        .route("/position", post(position))
        .route("/import", post(import))
        .route("/export", post(export))
        .route("/socket", get(connect))
        .with_state(context)
}

async fn position(
    State(context): Shared,
    JsonBody(step): JsonBody<Step, LINE_BYTES>,
) -> Result<Json<Value>, Refusal> {
    step.describe(&context.settings.variants).map(Json)
}

#[derive(Deserialize)]
struct Choice {
    game: Option<usize>,
}

async fn import(
    State(context): Shared,
    Parameters(form): Parameters<FileForm>,
    Parameters(Choice { game }): Parameters<Choice>,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    form.read(body, context, move |source| source.import(game)).await.map(Json)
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
    Connection::accept(upgrade, LINE_BYTES, async |mut client| {
        let ended = relay(&mut client, context).await;
        client.close(ended).await;
    })
}

/// Each request on the socket replaces the one before.
async fn relay(client: &mut Connection, context: Arc<Context>) -> Result<(), End> {
    let mut worker = WorkerHandle::spawn(Arc::clone(&context))?;
    client.send_text(r#"{"type":"welcome"}"#).await?;
    let mut beats = heartbeats();
    loop {
        tokio::select! {
            changed = worker.reports.changed() => {
                changed.or(Err(Refusal::Internal))?;
                let report = worker.reports.borrow_and_update().clone();
                client.send_text(report).await?;
                sleep(REPORT_GAP).await;
            }
            _ = beats.tick() => client.send_heartbeat().await?,
            text = client.next_text() => {
                worker.stop();
                match Job::read(&text?, &context.settings.variants) {
                    Ok(job) => job.into_iter().for_each(|job| worker.start(job)),
                    Err(refusal) => client.send_text(refusal.json()).await?,
                }
            }
        }
    }
}
