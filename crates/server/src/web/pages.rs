//! The browser client's files.

use std::borrow::Cow;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use cogcade_io::env::Environment;

/// One page serves every purpose, and tells which from its address.
pub(super) fn index() -> Response {
    asset("index.html")
}

pub(super) async fn named(Path(name): Path<String>) -> Response {
    match name.as_str() {
        "global" | "replay" | "league" => index(),
        _ => asset(&name),
    }
}

fn asset(name: &str) -> Response {
    let content_type = match name.rsplit_once('.').filter(|_| !name.contains(['/', '\\', ':'])) {
        Some((_, "html")) => "text/html; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let contents = match Environment::PROCESS.get("COGCADE_CLIENT_DIR") {
        Some(folder) => {
            std::fs::read(std::path::Path::new(&folder).join(name)).ok().map(Cow::Owned)
        }
        None => cogcade_web::file(name).map(Cow::Borrowed),
    };
    // A page's address may hold a token, which no other site should be told.
    let headers = [(header::CONTENT_TYPE, content_type), (header::REFERRER_POLICY, "no-referrer")];
    contents.map(|contents| (headers, contents)).ok_or(StatusCode::NOT_FOUND).into_response()
}
