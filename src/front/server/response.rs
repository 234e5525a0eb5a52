//! A refusal as HTTP.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::tools::hosting::refusal::Refusal;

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
        Refusal::NoSuchRoute | Refusal::NoSuchGame | Refusal::NoSuchAnalysis => {
            StatusCode::NOT_FOUND
        }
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
        Refusal::TooManyGames(_) | Refusal::EngineBusy(_) | Refusal::AnalysisBusy(..) => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        Refusal::Unreadable(_)
        | Refusal::UnreadableAnalysis(_)
        | Refusal::Storage(_)
        | Refusal::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Refusal::TooManyAnalyses | Refusal::AnalysisFull => StatusCode::INSUFFICIENT_STORAGE,
    }
}
