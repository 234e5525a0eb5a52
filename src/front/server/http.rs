//! Reads requests, and refuses them in the server's own words.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;

use crate::tools::hosting::context::Context;
use crate::tools::hosting::limits::FILE_BYTES;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::study::Source;

/// What follows the `?` of an address.
pub(super) struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = Query::try_from_uri(&head.uri).map(|Query(value)| Self(value));
        query.map_err(|error| Refusal::BadRequest(error.body_text()))
    }
}

/// A JSON body of at most `LIMIT` bytes.
pub(super) struct JsonBody<T, const LIMIT: usize>(pub T);

impl<T: DeserializeOwned, S: Sync, const LIMIT: usize> FromRequest<S> for JsonBody<T, LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        let request = Request::from_parts(head, read(body, LIMIT).await?.into());
        let json = Json::from_request(request, &()).await;
        json.map(|Json(value)| Self(value)).map_err(|error| Refusal::BadRequest(error.body_text()))
    }
}

/// If the fault is the connection's and not the length's, nobody hears the refusal.
async fn read(body: Body, limit: usize) -> Result<Bytes, Refusal> {
    to_bytes(body, limit).await.or(Err(Refusal::TooLarge(limit)))
}

/// How a file is to be read.
#[derive(Deserialize)]
pub(super) struct FileForm {
    variant: Option<String>,
    encoding: Option<String>,
}

impl FileForm {
    /// Hands over a body that is a file's bytes, which may be an archive or in any encoding.
    pub async fn read<T: Send + 'static>(
        self,
        body: Body,
        context: Arc<Context>,
        work: impl FnOnce(&Source) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let permit = context.analysis.admit_file()?;
        let bytes = read(body, FILE_BYTES).await?;
        let usual = context.settings.variant(self.variant.as_deref())?;
        let encoding = self.encoding.map(|name| name.parse()).transpose();
        let encoding = encoding.map_err(Refusal::bad_request)?.unwrap_or_default();
        spawn_blocking(move || {
            let _held = permit;
            work(&Source { bytes: &bytes, variants: &context.settings.variants, usual, encoding })
        })
        .await?
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (status(&self), [(header::CONTENT_TYPE, "application/json")], self.json()).into_response()
    }
}

fn status(refusal: &Refusal) -> StatusCode {
    match refusal {
        Refusal::BadRequest(_) | Refusal::WrongEncoding(_) | Refusal::TooMany(..) => {
            StatusCode::BAD_REQUEST
        }
        Refusal::WrongHost(_)
        | Refusal::WrongOrigin
        | Refusal::WrongToken
        | Refusal::WrongInvitation
        | Refusal::Watching => StatusCode::FORBIDDEN,
        Refusal::NoSuchRoute
        | Refusal::NoSuchGame
        | Refusal::NoSuchAnalysis
        | Refusal::NoSuchReport => StatusCode::NOT_FOUND,
        Refusal::NotStarted
        | Refusal::GameOver
        | Refusal::OutOfTurn
        | Refusal::Stale
        | Refusal::IllegalMove(_)
        | Refusal::BadOffer(_)
        | Refusal::Declined => StatusCode::CONFLICT,
        Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
        Refusal::TooFast | Refusal::TooManyOffers | Refusal::TooManyConnections(..) => {
            StatusCode::TOO_MANY_REQUESTS
        }
        Refusal::TooManyGames(_)
        | Refusal::EngineBusy(_)
        | Refusal::AnalysisBusy(..)
        | Refusal::ReportBusy => StatusCode::SERVICE_UNAVAILABLE,
        Refusal::Unreadable(_)
        | Refusal::UnreadableAnalysis(_)
        | Refusal::Storage(_)
        | Refusal::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Refusal::TooManyAnalyses | Refusal::AnalysisFull => StatusCode::INSUFFICIENT_STORAGE,
    }
}
