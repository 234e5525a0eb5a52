//! The pages. A release build holds them, and a debug build reads them from `assets/web`.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::tools::hosting::refusal::Refusal;

#[derive(rust_embed::Embed)]
#[folder = "assets/web"]
struct Assets;

pub(super) async fn play() -> Result<Response, Refusal> {
    file("index.html")
}

pub(super) async fn analysis() -> Result<Response, Refusal> {
    file("analysis.html")
}

pub(super) async fn asset(Path(name): Path<String>) -> Result<Response, Refusal> {
    file(&name)
}

fn file(name: &str) -> Result<Response, Refusal> {
    let file = Assets::get(name).ok_or(Refusal::NoSuchRoute)?;
    let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
    Ok(([(header::CONTENT_TYPE, kind)], file.data).into_response())
}
