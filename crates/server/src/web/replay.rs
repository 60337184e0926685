//! The routes of replay mode, where each viewer has a playhead.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use cogcade_engine::Playback;
use cogcade_engine::broadcast::Viewer;
use cogcade_engine::solo::{Output, SoloGame};
use cogcade_sprite::client::{Request, requests};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{self, Receiver};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, sleep_until};

use super::socket::{VIEWER_MESSAGE_BYTES, limited, pump};
use super::{Parameters, Upgrade, refuse_players, replay_data};
use crate::hub::{MAX_VIEWERS, Outbox, Packet, Refusal, channel, packets};

/// A seek costs real work, so a viewer's messages past this many are dropped until the rest is over.
const QUEUED_MESSAGES: usize = 32;
const REST_AFTER_COMMANDS: Duration = Duration::from_millis(25);
/// Each game that a viewer has taken over holds a replay of its own.
const MAX_SOLO_GAMES: usize = 16;

pub(crate) struct LoadedReplay {
    playback: Box<dyn Playback>,
    file: Bytes,
    places: Arc<Semaphore>,
    solo_games: Arc<Semaphore>,
    documents: Vec<(&'static str, Bytes)>,
}

impl LoadedReplay {
    pub fn new(playback: Box<dyn Playback>, file: Bytes) -> LoadedReplay {
        let [places, solo_games] =
            [MAX_VIEWERS, MAX_SOLO_GAMES].map(|most| Arc::new(Semaphore::new(most)));
        LoadedReplay { playback, file, places, solo_games, documents: Vec::new() }
    }

    /// Serves JSON for the page to show beside the board: `replies` or `review`.
    pub fn with(mut self, name: &'static str, json: String) -> LoadedReplay {
        self.documents.push((name, json.into()));
        self
    }
}

pub(crate) fn replay(loaded: LoadedReplay) -> Router {
    let documents = loaded.documents.iter().cloned().fold(Router::new(), |routes, (name, json)| {
        let document = ([(header::CONTENT_TYPE, "application/json")], json);
        routes.route(&format!("/{name}"), get(document))
    });
    documents
        .route("/replay", get(admit))
        .route("/global", get(admit))
        .route("/take-over", get(take_over))
        .route(
            "/replay-data",
            get(async |it: State<Arc<LoadedReplay>>| replay_data(Some(it.file.clone()))),
        )
        .with_state(Arc::new(loaded))
}

async fn admit(
    loaded: State<Arc<LoadedReplay>>,
    query: Parameters,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    refuse_players(&query)?;
    let place = loaded.places.clone().try_acquire_owned().map_err(|_| Refusal::Full)?;
    let viewer = Viewer::new(loaded.playback.duplicate());
    Ok(limited(upgrade, VIEWER_MESSAGE_BYTES).on_upgrade(async |socket| {
        converse(socket, |said, outbox| show(viewer, said, outbox)).await;
        drop(place);
    }))
}

/// Gives the viewer a game of their own, from a tick of the replay.
async fn take_over(
    loaded: State<Arc<LoadedReplay>>,
    query: Parameters,
    upgrade: Upgrade,
) -> Response {
    let Ok(place) = loaded.solo_games.clone().try_acquire_owned() else {
        return Refusal::Full.into_response();
    };
    let seat = query.get("seat").and_then(|it| it.parse().ok());
    let tick = query.get("tick").and_then(|it| it.parse().ok());
    let wanted = seat.zip(tick).ok_or_else(|| "give a seat and a tick".to_owned());
    let solo = wanted.and_then(|(seat, tick)| SoloGame::take_over(&*loaded.playback, tick, seat));
    match (solo, upgrade) {
        (Err(why), _) => (StatusCode::UNPROCESSABLE_ENTITY, why + "\n").into_response(),
        (_, Err(not_a_socket)) => not_a_socket.into_response(),
        (Ok(solo), Ok(upgrade)) => {
            limited(upgrade, VIEWER_MESSAGE_BYTES).on_upgrade(async |socket| {
                converse(socket, |said, outbox| play(solo, said, outbox)).await;
                drop(place);
            })
        }
    }
}

/// Runs `work` on what a socket says, as text or as chat, until the socket closes.
async fn converse<Work: Future<Output = ()>>(
    socket: WebSocket,
    work: impl FnOnce(Receiver<String>, Outbox) -> Work,
) {
    let ((outbox, outgoing), (sender, said)) = (channel(), mpsc::channel(QUEUED_MESSAGES));
    let note = |text: &str| drop(sender.try_send(text.to_owned()));
    let on_message = |message| match message {
        Message::Text(text) => note(&text),
        Message::Binary(bytes) => requests(&bytes).for_each(|request| {
            if let Request::Chat(text) = request {
                note(&text);
            }
        }),
        _ => {}
    };
    tokio::select! {
        () = pump(socket, outgoing, on_message) => {}
        () = work(said, outbox) => {}
    }
}

async fn show(mut viewer: Viewer, mut said: Receiver<String>, outbox: Outbox) {
    let mut frames =
        interval(Duration::from_secs(1) / viewer.playback().state().info().ticks_per_second);
    frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut commands = Vec::new();
    loop {
        let is_due = tokio::select! {
            biased;
            _ = frames.tick() => true,
            _ = said.recv_many(&mut commands, QUEUED_MESSAGES) => false,
        };
        while let Ok(command) = said.try_recv() {
            commands.push(command);
        }
        commands.drain(..).for_each(|command| viewer.command(&command));
        // The replay waits for a slow reader, who so never misses a frame. One that is paused
        // answers a command at once.
        if outbox.has_room(true) && (is_due || !viewer.is_playing()) {
            outbox.send_all(&packets(if is_due { viewer.frame() } else { viewer.still_frame() }));
        }
        if !is_due {
            sleep(REST_AFTER_COMMANDS).await;
        }
    }
}

async fn play(mut solo: SoloGame, mut said: Receiver<String>, outbox: Outbox) {
    let mut next_tick = Instant::now();
    loop {
        for output in solo.take_output() {
            outbox.send(match output {
                Output::Text(text) => Packet::Text(text),
                Output::Binary(bytes) => Packet::Binary(bytes.into()),
            });
        }
        tokio::select! {
            () = sleep_until(next_tick) => {
                if outbox.has_room(true) {
                    solo.play();
                }
                next_tick = (next_tick + solo.tick_time()).max(Instant::now());
            }
            Some(message) = said.recv() => solo.hear(&message),
        }
    }
}
