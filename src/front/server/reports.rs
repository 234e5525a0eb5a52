//! The routes under `/api/reports`. None lists them: a report is found only by its id.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{FileForm, Parameters};
use crate::tools::hosting::context::Context;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::view::PGN_TYPE;
use crate::tools::study::Reports;

/// A report carries its own styles, and may do nothing else.
const PAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

type Shared = State<(Arc<Reports>, Arc<Context>)>;
type Answer = Result<Json<Value>, Refusal>;

pub(super) fn router<S>(context: Arc<Context>) -> Router<S> {
    Router::new()
        .route("/{id}", get(progress).put(start).delete(remove))
        .route("/{id}/page", get(page))
        .route("/{id}/puzzles", get(puzzles))
        .with_state((Arc::new(Reports::new(Arc::clone(&context))), context))
}

#[derive(Deserialize)]
struct Subject {
    player: String,
}

async fn start(
    State((reports, context)): Shared,
    Path(id): Path<String>,
    Parameters(form): Parameters<FileForm>,
    Parameters(Subject { player }): Parameters<Subject>,
    body: Body,
) -> Answer {
    let selection = form.read(body, context, move |source| source.games_of(&player)).await?;
    reports.start(id.parse()?, selection)?;
    Ok(Json(json!({})))
}

async fn progress(State((reports, _)): Shared, Path(id): Path<String>) -> Answer {
    reports.progress(id.parse()?).map(Json)
}

async fn remove(State((reports, _)): Shared, Path(id): Path<String>) -> Answer {
    reports.remove(id.parse()?).await;
    Ok(Json(json!({})))
}

async fn page(State((reports, _)): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let policy = [(header::CONTENT_SECURITY_POLICY, PAGE_POLICY)];
    Ok((policy, Html(reports.page(id.parse()?)?)).into_response())
}

async fn puzzles(State((reports, _)): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    Ok(([PGN_TYPE], reports.puzzles_pgn(id.parse()?)?).into_response())
}
