//! The routes of replay mode, where each viewer has a playhead.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use bytes::Bytes;
use cogcade_engine::Playback;
use cogcade_engine::broadcast::Viewer;
use cogcade_sprite::client::{Request, requests};
use tokio::sync::Semaphore;
use tokio::time::{MissedTickBehavior, interval};

use super::socket::{VIEWER_MESSAGE_BYTES, limited, pump};
use super::{Parameters, refuse_players, replay_data};
use crate::hub::{MAX_VIEWERS, Refusal, channel, packets};

/// A seek costs real work, so commands past this many in a frame are dropped.
const COMMANDS_PER_FRAME: usize = 32;

pub(crate) struct LoadedReplay {
    playback: Box<dyn Playback>,
    file: Bytes,
    places: Arc<Semaphore>,
}

impl LoadedReplay {
    pub fn new(playback: Box<dyn Playback>, file: Bytes) -> LoadedReplay {
        LoadedReplay { playback, file, places: Arc::new(Semaphore::new(MAX_VIEWERS)) }
    }
}

pub(crate) fn replay(loaded: LoadedReplay) -> Router {
    Router::new()
        .route("/replay", get(admit))
        .route("/global", get(admit))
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
        show(viewer, socket).await;
        drop(place);
    }))
}

async fn show(mut viewer: Viewer, socket: WebSocket) {
    let (outbox, outgoing) = channel();
    let commands = Mutex::new(Vec::new());
    let pending = || commands.lock().unwrap_or_else(PoisonError::into_inner);
    let note = |command: String| {
        let mut pending = pending();
        if pending.len() < COMMANDS_PER_FRAME {
            pending.push(command);
        }
    };
    let on_message = |message| match message {
        Message::Text(text) => note(text.to_string()),
        Message::Binary(bytes) => requests(&bytes).for_each(|request| {
            if let Request::Chat(text) = request {
                note(text.into_owned());
            }
        }),
        _ => {}
    };
    let play = async {
        let mut frames =
            interval(Duration::from_secs(1) / viewer.playback().state().info().ticks_per_second);
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            frames.tick().await;
            pending().drain(..).for_each(|command| viewer.command(&command));
            // The replay waits for a slow reader, who so never misses a frame.
            if outbox.has_room(true) {
                outbox.send_all(&packets(viewer.frame()));
            }
        }
    };
    tokio::select! {
        () = pump(socket, outgoing, on_message) => {}
        () = play => {}
    }
}
