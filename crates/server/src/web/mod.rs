//! HTTP and WebSockets.

mod connections;
mod live;
mod pages;
mod replay;
mod report;
mod socket;

use std::collections::HashMap;
use std::net::SocketAddr;

use axum::Router;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Query, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use bytes::Bytes;
pub(crate) use live::live;
pub(crate) use replay::{LoadedReplay, replay};
pub(crate) use report::report_routes;
pub use report::{ReportedEpisode, ServedReport};
use tokio::net::TcpListener;

use crate::hub::Refusal;

/// Serves the routes, with those that every mode has, until the runtime ends.
pub(crate) async fn listen(host: &str, port: u16, routes: Router) -> Result<SocketAddr, String> {
    let unusable = |error| format!("cannot listen on {host}:{port}: {error}");
    let listener = TcpListener::bind((host, port)).await.map_err(unusable)?;
    let address = listener.local_addr().map_err(unusable)?;
    let routes = routes
        .route("/", get(async || Redirect::temporary("client/global")))
        .route("/healthz", get(async || json(r#"{"ok":true,"status":"healthy"}"#)))
        .route("/client/{name}", get(pages::named));
    // Each tick is one small message that the other end is waiting for.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    tokio::spawn(connections::accept(listener, routes));
    Ok(address)
}

/// Resolves on SIGTERM or Ctrl-C. The handlers are in place as soon as it is called.
#[cfg(unix)]
pub(crate) fn stop_signal() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};

    let listen = |kind| signal(kind).expect("these signals can be handled");
    let (mut terminate, mut interrupt) =
        (listen(SignalKind::terminate()), listen(SignalKind::interrupt()));
    async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(not(unix))]
pub(crate) async fn stop_signal() {
    tokio::signal::ctrl_c().await.expect("Ctrl-C can be handled");
}

type Parameters = Query<HashMap<String, String>>;
type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

/// A player that has mixed up its addresses should hear of it.
fn refuse_players(query: &Parameters) -> Result<(), Refusal> {
    if query.contains_key("slot") { Err(Refusal::BadCredentials) } else { Ok(()) }
}

fn json(body: &'static str) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

/// Bytes are served as `application/octet-stream`.
fn replay_data(replay: Option<Bytes>) -> Response {
    replay
        .ok_or((StatusCode::NOT_FOUND, "there is no replay until the episode ends\n"))
        .into_response()
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Refusal::BadCredentials => (StatusCode::FORBIDDEN, "wrong slot or token\n"),
            Refusal::SeatTaken => (StatusCode::CONFLICT, "that seat is already connected\n"),
            Refusal::EpisodeOver => (StatusCode::GONE, "the episode is over\n"),
            Refusal::Full => (StatusCode::SERVICE_UNAVAILABLE, "there are too many viewers\n"),
        }
        .into_response()
    }
}
