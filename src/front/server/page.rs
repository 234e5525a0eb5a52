//! The page, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};

use super::refusal::Refusal;

macro_rules! assets {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../../assets/web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = assets!(
    "app.js" "board.js" "dom.js" "game.js" "lobby.js" "panel.js" "pieces.js" "players.js" "seats.js"
    "server.js" "board.css" "page.css" "icon.svg" "pieces.svg"
);

pub(super) async fn index() -> Html<&'static str> {
    Html(include_str!("../../../assets/web/index.html"))
}

pub(super) async fn asset(Path(wanted): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let &(name, text) =
        ASSETS.iter().find(|(name, _)| *name == wanted).ok_or(Refusal::NoSuchRoute)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(header::CONTENT_TYPE, kind)], text))
}
