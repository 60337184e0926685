//! The routes of a live episode.

use std::sync::Arc;

use axum::Router;
use axum::extract::ws::Message;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cogcade_engine::Seat;
use cogcade_sprite::client::{Request, requests};

use super::socket::{SEAT_MESSAGE_BYTES, VIEWER_MESSAGE_BYTES, limited, pump};
use super::{Parameters, Upgrade, json, pages, refuse_players, replay_data};
use crate::hub::{Hub, Refusal, ViewerKind};

type At = State<Arc<Hub>>;

pub(crate) fn live(hub: Arc<Hub>) -> Router {
    Router::new()
        .route("/player", get(player))
        .route("/global", get(global))
        .route("/replay", get(global))
        .route("/reward", get(reward))
        .route("/replay-data", get(async |hub: At| replay_data(hub.replay())))
        .route(
            "/client/player",
            get(async |hub: At, query| seat(&hub, &query).map(|_| pages::index())),
        )
        .with_state(hub)
}

fn seat(hub: &Hub, query: &Parameters) -> Result<Seat, Refusal> {
    let parameter = |name| query.get(name).map_or("", String::as_str);
    hub.authenticate(parameter("slot"), parameter("token"))
}

async fn player(hub: At, query: Parameters, upgrade: Upgrade) -> Result<Response, Refusal> {
    let seat = seat(&hub, &query)?;
    let upgrade = match upgrade {
        Ok(upgrade) => limited(upgrade, SEAT_MESSAGE_BYTES),
        // A browser is not told why a socket was refused, so its page asks again like this.
        Err(not_a_socket) => {
            return hub.seats().check_vacant(seat).map(|()| not_a_socket.into_response());
        }
    };
    hub.free_if_dead(seat).await;
    let (connection, outgoing) = hub.sit(seat)?;
    Ok(upgrade.on_upgrade(move |socket| {
        pump(socket, outgoing, move |message| match message {
            Message::Binary(bytes) => connection.binary(&bytes),
            Message::Text(text) => connection.text(&text),
            Message::Ping(_) | Message::Pong(_) => connection.pong(),
            Message::Close(_) => {}
        })
    }))
}

async fn global(hub: At, query: Parameters, upgrade: Upgrade) -> Result<Response, Refusal> {
    refuse_players(&query)?;
    let kind = match query.get("spectator").or(query.get("token")) {
        Some(token) if hub.is_spectator_token(token) => ViewerKind::Trusted,
        Some(_) => return Err(Refusal::BadCredentials),
        None => ViewerKind::Anyone,
    };
    upgrade.map_or_else(|it| Ok(it.into_response()), |upgrade| stream(&hub, kind, upgrade))
}

async fn reward(hub: At, upgrade: Upgrade) -> Result<Response, Refusal> {
    upgrade
        .map_or_else(|_| Ok(json(r#"{"reward":0.0}"#)), |it| stream(&hub, ViewerKind::Rewards, it))
}

fn stream(
    hub: &Arc<Hub>,
    kind: ViewerKind,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let outgoing = hub.admit(kind)?;
    let (hub, id) = (hub.clone(), outgoing.id);
    // Of the playback commands, a live episode takes only the one that chooses whose picture it is.
    let on_message = move |message: Message| {
        let bytes = message.into_data();
        let eyes = requests(&bytes).filter_map(|request| match request {
            Request::Chat(text) => text.strip_prefix("a:").map(|seat| seat.trim().parse().ok()),
            _ => None,
        });
        if let Some(eyes) = eyes.last() {
            hub.viewers().lend_eyes(id, eyes);
        }
    };
    Ok(limited(upgrade, VIEWER_MESSAGE_BYTES)
        .on_upgrade(|socket| pump(socket, outgoing, on_message)))
}
