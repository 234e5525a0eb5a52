//! Request bodies, refused in the server's own words.

use axum::Json;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use serde::de::DeserializeOwned;

use crate::tools::hosting::refusal::Refusal;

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
pub(super) async fn read(body: Body, limit: usize) -> Result<Bytes, Refusal> {
    to_bytes(body, limit).await.or(Err(Refusal::TooLarge(limit)))
}
