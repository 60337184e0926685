//! Showing a game or a replay to the person at this machine.

use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use cogcade_engine::hosting::Pacing;
use cogcade_engine::{BySeat, Options, Playback};
use cogcade_seats::{ExternalSeat, Match, Played, Policy, RunError, Runner};
use tokio::time::{Instant, sleep};

use crate::episode_loop::{EpisodeLoop, look_after_viewers};
use crate::error::ServeError;
use crate::hub::{Hub, SeatLink};
use crate::web::{self, LoadedReplay};

/// Long enough for a page to be reloaded.
const RELOAD_TIME: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// Where to listen, and whom to tell.
pub struct PageOptions<'a> {
    pub host: &'a str,
    pub port: u16,
    /// Called with the address of each page to open.
    pub announce: &'a dyn Fn(&str),
}

impl PageOptions<'_> {
    fn page(&self, mut address: SocketAddr, page: &str) {
        if address.ip().is_unspecified() {
            address.set_ip([127, 0, 0, 1].into());
        }
        (self.announce)(&format!("http://{address}/client/{page}"));
    }
}

pub(crate) fn new_token() -> String {
    let half = || getrandom::u64().expect("the system has a source of randomness");
    format!("{:016x}{:016x}", half(), half())
}

/// Plays a replay for any number of viewers, until a signal stops it.
pub async fn view(
    playback: Box<dyn Playback>,
    file: Bytes,
    pages: PageOptions<'_>,
) -> Result<(), ServeError> {
    view_with(playback, file, Vec::new(), pages).await
}

/// The same, with JSON documents for the page to show beside the board: `replies` or `review`.
pub async fn view_with(
    playback: Box<dyn Playback>,
    file: Bytes,
    documents: Vec<(&'static str, String)>,
    pages: PageOptions<'_>,
) -> Result<(), ServeError> {
    let stopped = web::stop_signal();
    let wanted: Vec<_> = documents.iter().map(|(name, _)| format!("{name}=1")).collect();
    let plain = LoadedReplay::new(playback, file);
    let loaded = documents.into_iter().fold(plain, |it, (name, json)| it.with(name, json));
    let address = web::listen(pages.host, pages.port, web::replay(loaded)).await;
    let page = format!("replay?{}", wanted.join("&"));
    pages.page(address.map_err(ServeError::Failed)?, page.trim_end_matches('?'));
    stopped.await;
    Ok(())
}

/// Serves a report until a signal stops it. It may hold prompts, so its address has a token.
pub async fn browse(
    report: impl web::ServedReport,
    pages: PageOptions<'_>,
) -> Result<(), ServeError> {
    let (stopped, token) = (web::stop_signal(), new_token());
    let routes = web::report_routes(std::sync::Arc::new(report));
    let routes = axum::Router::new().nest(&format!("/client/{token}"), routes);
    let address = web::listen(pages.host, pages.port, routes).await.map_err(ServeError::Failed)?;
    pages.page(address, &format!("{token}/report"));
    stopped.await;
    Ok(())
}

/// Plays an episode in real time, once its people or its first viewer have come. `on_end` gets the
/// finished episode, and the end card is then served for as long as anybody looks at it. A signal
/// ends an episode that has begun as a host's deadline would, so that what was played is kept.
pub async fn watch<T>(
    runner: &Runner,
    game: Match<'_>,
    pages: PageOptions<'_>,
    on_end: impl FnOnce(Played) -> T,
) -> Result<T, ServeError> {
    let stopped = web::stop_signal();
    let mut commanders = runner.commanders(game)?;
    let tokens = game.policies.map(|policy| matches!(policy, Policy::Human).then(new_token));
    let spectator_token = new_token();
    let hub = Hub::new(game.setup, tokens.clone(), Some(spectator_token.clone()));
    let address = web::listen(pages.host, pages.port, web::live(hub.clone()))
        .await
        .map_err(ServeError::Failed)?;
    for (seat, token) in tokens.iter().filter_map(|(seat, token)| Some((seat, token.as_ref()?))) {
        pages.page(address, &format!("player?slot={seat}&token={token}"));
        let link = SeatLink { hub: hub.clone(), seat, patient: true };
        commanders[seat] = Some(Box::new(ExternalSeat::new(link, None)));
    }
    if hub.open_seats().next().is_none() {
        pages.page(address, &format!("global?spectator={spectator_token}"));
    }

    let entry = game.setup.game();
    let entrants: BySeat<_> = game.policies.map(|policy| policy.entrant(entry.info()));
    let options = Options { replay: true, broadcast: true, ..Options::default() };
    let mut episode = game.setup.start(game.seed, &entrants, options);
    hub.allow_steering(episode.state());
    let (pacing, budget, transcript) = (Pacing::RealTime, None, Vec::new());
    let mut episode_loop =
        EpisodeLoop { game: entry, hub: &hub, commanders, pacing, budget, transcript };
    let everyone_has_come = || {
        let people_are_seated =
            hub.open_seats().all(|seat| hub.seats().slots[seat].registration.is_some());
        let somebody_watches = hub.open_seats().next().is_some() || hub.viewers().has_viewers();
        (people_are_seated && somebody_watches).then_some(())
    };
    let play = async {
        hub.wait_for(everyone_has_come).await;
        episode_loop.run(&mut *episode).await.map_or(Ok(()), Err)
    };
    tokio::pin!(stopped);
    let was_stopped = tokio::select! {
        played = play => played.map(|()| false)?,
        () = &mut stopped => true,
    };
    if was_stopped {
        if episode.state().last_turn().is_none() {
            return Err(RunError::Interrupted.into());
        }
        tracing::warn!("stopped at tick {}; the game ends there", episode.state().tick());
        episode.stop_for_deadline();
        hub.viewers().show(episode.state());
    }

    hub.keep_replay(Bytes::copy_from_slice(episode.replay().unwrap_or_default()));
    let outcome = on_end(Played { episode, transcript: episode_loop.transcript });
    if was_stopped {
        // The last frame has yet to leave.
        sleep(LOOK_EVERY).await;
        return Ok(outcome);
    }
    let everyone_has_left = async {
        let mut last_seen = Instant::now();
        while last_seen.elapsed() < RELOAD_TIME {
            sleep(LOOK_EVERY).await;
            if hub.viewers().has_viewers() {
                last_seen = Instant::now();
            }
        }
    };
    tokio::select! {
        () = everyone_has_left => {}
        () = stopped => {}
        never = look_after_viewers(&hub) => never,
    }
    Ok(outcome)
}
