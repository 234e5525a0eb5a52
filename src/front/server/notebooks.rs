//! The routes under `/api/analyses`. None lists them: an analysis is found only by its id.

use std::sync::Arc;

use axum::extract::{FromRequest, Path, Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::http::{JsonBody, Parameters};
use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::{ANALYSES, EDIT_BYTES, FILE_BYTES, LINE_BYTES};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::secret::AnalysisId;
use crate::tools::hosting::view::PGN_TYPE;
use crate::tools::study::{Edit, Origin, Shelf};

type Answer = Result<Json<Value>, Refusal>;

#[derive(Clone)]
struct Desk {
    context: Arc<Context>,
    shelf: Arc<Mutex<Shelf>>,
}

impl Desk {
    /// Requests take turns, and so hold at most one of the threads that games need for the disk.
    async fn with<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Shelf, AnalysisId) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (id, mut shelf) = (id.parse()?, Arc::clone(&self.shelf).lock_owned().await);
        spawn_blocking(move || work(&mut shelf, id)).await?
    }
}

pub(super) fn router<S>(context: Arc<Context>) -> Router<S> {
    let shelf = Arc::new(Mutex::new(Shelf::new(Arc::clone(&context))));
    Router::new()
        .route("/summaries", post(summaries))
        .route("/{id}", get(read).put(create).post(edit).delete(remove))
        .route("/{id}/pgn", get(pgn))
        .with_state(Desk { context, shelf })
}

/// The revision that the page has seen.
#[derive(Deserialize)]
struct Seen {
    since: Option<usize>,
}

async fn create(State(desk): State<Desk>, Path(id): Path<String>, request: Request) -> Answer {
    let _held = desk.context.analysis.admit_file()?;
    let JsonBody(origin) = JsonBody::<Origin, FILE_BYTES>::from_request(request, &()).await?;
    desk.with(&id, |shelf, id| shelf.create(id, origin)).await?;
    Ok(Json(json!({})))
}

async fn read(
    State(desk): State<Desk>,
    Path(id): Path<String>,
    Parameters(Seen { since }): Parameters<Seen>,
) -> Answer {
    desk.with(&id, move |shelf, id| shelf.news(id, since)).await.map(Json)
}

async fn edit(
    State(desk): State<Desk>,
    Path(id): Path<String>,
    Parameters(Seen { since }): Parameters<Seen>,
    JsonBody(edit): JsonBody<Edit, EDIT_BYTES>,
) -> Answer {
    desk.with(&id, move |shelf, id| shelf.edit(id, edit, since)).await.map(Json)
}

async fn remove(State(desk): State<Desk>, Path(id): Path<String>) -> Answer {
    desk.with(&id, Shelf::remove).await?;
    Ok(Json(json!({})))
}

async fn pgn(State(desk): State<Desk>, Path(id): Path<String>) -> Result<Response, Refusal> {
    Ok(([PGN_TYPE], desk.with(&id, Shelf::pgn).await?).into_response())
}

/// One that cannot be opened does not hide the others.
async fn summaries(
    State(desk): State<Desk>,
    JsonBody(ids): JsonBody<Vec<String>, LINE_BYTES>,
) -> Answer {
    Refusal::unless_within(ids.len(), ANALYSES, "analyses in a list")?;
    let mut rows = Vec::new();
    for id in ids {
        let row = desk.with(&id, |shelf, id| shelf.summary(id).cloned()).await;
        rows.push(row.unwrap_or_else(|refusal| refusal.value()));
    }
    Ok(Json(rows.into()))
}
