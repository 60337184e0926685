//! The routes of a live episode.

use std::sync::Arc;

use axum::Router;
use axum::extract::ws::Message;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use cogcade_engine::Seat;

use super::socket::{SEAT_MESSAGE_BYTES, VIEWER_MESSAGE_BYTES, limited, pump};
use super::{Parameters, json, pages, refuse_players, replay_data};
use crate::venue::{Admission, Refusal, Venue};

type At = State<Arc<Venue>>;
type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

pub(crate) fn live(venue: Arc<Venue>) -> Router {
    Router::new()
        .route("/player", get(player))
        .route("/global", get(global))
        .route("/replay", get(global))
        .route("/reward", get(reward))
        .route("/replay-data", get(async |venue: At| replay_data(venue.replay())))
        .route(
            "/client/player",
            get(async |venue: At, query| seat(&venue, &query).map(|_| pages::index())),
        )
        .with_state(venue)
}

fn seat(venue: &Venue, query: &Parameters) -> Result<Seat, Refusal> {
    let parameter = |name| query.get(name).map_or("", String::as_str);
    venue.authenticate(parameter("slot"), parameter("token"))
}

async fn player(venue: At, query: Parameters, upgrade: Upgrade) -> Result<Response, Refusal> {
    let seat = seat(&venue, &query)?;
    let upgrade = match upgrade {
        Ok(upgrade) => limited(upgrade, SEAT_MESSAGE_BYTES),
        Err(not_a_socket) => return Ok(not_a_socket.into_response()),
    };
    let (occupant, outgoing) = venue.sit(seat)?;
    Ok(upgrade.on_upgrade(move |socket| {
        pump(socket, outgoing, move |message| match message {
            Message::Binary(bytes) => occupant.binary(&bytes),
            Message::Text(text) => occupant.text(&text),
            _ => {}
        })
    }))
}

async fn global(
    venue: At,
    query: Parameters,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    refuse_players(&query)?;
    let admission = match query.get("spectator").or(query.get("token")) {
        Some(token) if venue.is_spectator_token(token) => Admission::Trusted,
        Some(_) => return Err(Refusal::BadCredentials),
        None => Admission::Anyone,
    };
    stream(&venue, admission, upgrade)
}

async fn reward(venue: At, upgrade: Upgrade) -> Result<Response, Refusal> {
    upgrade
        .map_or_else(|_| Ok(json(r#"{"reward":0.0}"#)), |it| stream(&venue, Admission::Rewards, it))
}

fn stream(
    venue: &Venue,
    admission: Admission,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let outgoing = venue.admit(admission)?;
    Ok(limited(upgrade, VIEWER_MESSAGE_BYTES).on_upgrade(|socket| pump(socket, outgoing, drop)))
}
