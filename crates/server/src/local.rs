//! Showing a game or a replay to the person at this machine.

use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use cogcade_engine::hosting::Pacing;
use cogcade_engine::{BySeat, Options, Playback};
use cogcade_seats::{ExternalSeat, Match, Played, Policy, RunError, Runner};
use tokio::time::sleep;

use crate::episode_loop::{EpisodeLoop, look_after_viewers};
use crate::error::ServeError;
use crate::hub::{Hub, SeatLink};
use crate::web::{self, LoadedReplay};

/// Long enough for a page to be reloaded.
const RELOAD_TIME: Duration = Duration::from_secs(2);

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

fn new_token() -> String {
    let half = || getrandom::u64().expect("the system has a source of randomness");
    format!("{:016x}{:016x}", half(), half())
}

/// Plays a replay for any number of viewers, until a signal stops it.
pub async fn view(
    playback: Box<dyn Playback>,
    file: Bytes,
    pages: PageOptions<'_>,
) -> Result<(), ServeError> {
    let stopped = web::stop_signal();
    let address =
        web::listen(pages.host, pages.port, web::replay(LoadedReplay::new(playback, file)))
            .await
            .map_err(ServeError::Failed)?;
    pages.page(address, "replay");
    stopped.await;
    Ok(())
}

/// Plays an episode in real time, once its people or its first viewer have come. `on_end` gets the
/// finished episode, and the end card is then served for as long as anybody looks at it.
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
    tokio::select! {
        played = play => played?,
        () = &mut stopped => return Err(RunError::Interrupted.into()),
    }

    hub.keep_replay(Bytes::copy_from_slice(episode.replay().unwrap_or_default()));
    let outcome = on_end(Played { episode, transcript: episode_loop.transcript });
    let everyone_has_left = async {
        while {
            sleep(RELOAD_TIME).await;
            hub.viewers().has_viewers()
        } {}
    };
    tokio::select! {
        () = everyone_has_left => {}
        () = stopped => {}
        never = look_after_viewers(&hub) => never,
    }
    Ok(outcome)
}
