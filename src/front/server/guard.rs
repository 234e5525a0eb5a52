//! Keeps other sites' pages away from the server, and the page away from other sites.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::support::text::excerpt;
use crate::tools::hosting::lobby::Lobby;
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::settings::Settings;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-cache"),
];

pub(super) async fn guard(
    State(lobby): State<Arc<Lobby>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match check(request.headers(), &lobby.context.settings) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap, settings: &Settings) -> Result<(), Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !host.parse().is_ok_and(|host: Authority| is_ours(host.host(), settings)) {
        return Err(Refusal::WrongHost(excerpt(host)));
    }
    // Browsers name the origin of every POST and WebSocket. Other programs need not.
    let own = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
    };
    text(header::ORIGIN).is_none_or(own).then_some(()).ok_or(Refusal::WrongOrigin)
}

/// A stranger can point a name of their own at this machine, but not an address.
fn is_ours(name: &str, settings: &Settings) -> bool {
    let known = settings.allowed_hosts.iter().map(String::as_str);
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || known.chain(["localhost", &settings.host]).any(|known| known.eq_ignore_ascii_case(name))
}
