//! Showing a game or a replay to the person at this machine.

use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use cogcade_engine::hosting::Pacing;
use cogcade_engine::{BySeat, Options, Playback};
use cogcade_seats::{Arena, Match, Outsider, Played, Policy};
use tokio::time::sleep;

use crate::conductor::{Conductor, look_after_viewers};
use crate::venue::{SeatLink, Venue};
use crate::web::{self, Theatre};

/// Long enough for a page to be reloaded.
const RELOAD_TIME: Duration = Duration::from_secs(2);

/// Where to listen, and whom to tell.
pub struct Showing<'a> {
    pub host: &'a str,
    pub port: u16,
    /// Called with the address of each page to open.
    pub announce: &'a dyn Fn(&str),
}

impl Showing<'_> {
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
    showing: Showing<'_>,
) -> Result<(), String> {
    let stopped = web::stop_signal();
    let address =
        web::listen(showing.host, showing.port, web::replay(Theatre::new(playback, file))).await?;
    showing.page(address, "replay");
    stopped.await;
    Ok(())
}

/// Plays an episode in real time, once its people or its first viewer have come. `on_end` gets the
/// finished episode, and the end card is then served for as long as anybody looks at it.
pub async fn watch<T>(
    arena: &Arena,
    game: Match<'_>,
    showing: Showing<'_>,
    on_end: impl FnOnce(Played) -> T,
) -> Result<T, String> {
    let stopped = web::stop_signal();
    let mut commanders = arena.commanders(game)?;
    let tokens = game.policies.map(|policy| matches!(policy, Policy::Human).then(new_token));
    let spectator_token = new_token();
    let venue = Venue::new(game.setup, tokens.clone(), Some(spectator_token.clone()));
    let address = web::listen(showing.host, showing.port, web::live(venue.clone())).await?;
    for (seat, token) in tokens.iter().filter_map(|(seat, token)| Some((seat, token.as_ref()?))) {
        showing.page(address, &format!("player?slot={seat}&token={token}"));
        let link = SeatLink { venue: venue.clone(), seat, patient: true };
        commanders[seat] = Some(Box::new(Outsider::new(link, None)));
    }
    if venue.open_seats().next().is_none() {
        showing.page(address, &format!("global?spectator={spectator_token}"));
    }

    let entry = game.setup.game();
    let entrants: BySeat<_> = game.policies.map(|policy| policy.entrant(entry.info()));
    let options = Options { replay: true, broadcast: true, ..Options::default() };
    let mut episode = game.setup.start(game.seed, &entrants, options);
    let (pacing, budget, transcript) = (Pacing::RealTime, None, Vec::new());
    let mut conductor =
        Conductor { game: entry, venue: &venue, commanders, pacing, budget, transcript };
    let everyone_has_come = || {
        let people_are_seated =
            venue.open_seats().all(|seat| venue.room().slots[seat].registration.is_some());
        let somebody_watches = venue.open_seats().next().is_some() || venue.gallery().has_viewers();
        (people_are_seated && somebody_watches).then_some(())
    };
    let play = async {
        venue.wait_for(everyone_has_come).await;
        conductor.conduct(&mut *episode).await;
    };
    tokio::pin!(stopped);
    tokio::select! {
        () = play => {}
        () = &mut stopped => return Err("stopped before the episode's end".into()),
    }

    venue.keep_replay(Bytes::copy_from_slice(episode.replay().unwrap_or_default()));
    let outcome = on_end(Played { episode, transcript: conductor.transcript });
    let everyone_has_left = async {
        while {
            sleep(RELOAD_TIME).await;
            venue.gallery().has_viewers()
        } {}
    };
    tokio::select! {
        () = everyone_has_left => {}
        () = stopped => {}
        never = look_after_viewers(&venue) => never,
    }
    Ok(outcome)
}
