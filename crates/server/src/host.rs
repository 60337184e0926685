//! One league episode, from an empty lobby to its artifacts.

use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{BySeat, Entrant, Options, PolicyKind, Setup};
use cogcade_seats::model::{Model, ModelSeat};
use cogcade_seats::{Commander, ExternalSeat};
use tokio::time::{Instant, timeout};

use crate::artifacts::{Artifacts, NoShow};
use crate::budget::Budget;
use crate::episode_loop::EpisodeLoop;
use crate::hub::{Hub, SeatLink};
use crate::registration::Registration;

/// A connected seat that stays silent for this long plays the baseline.
const TIME_TO_REGISTER: Duration = Duration::from_secs(60);
/// At the lobby's time-out, a seat that has only just connected gets this long.
const LAST_CALL: Duration = Duration::from_secs(3);
const LOBBY_FRAME_TIME: Duration = Duration::from_micros(1_000_000 / TICKS_PER_SECOND as u64);

/// How an episode is hosted.
#[derive(Clone)]
pub struct HostSettings {
    pub setup: Arc<dyn Setup>,
    pub seed: i64,
    /// Replaces the game's own lobby time-out.
    pub connect_timeout: Option<Duration>,
    pub allows_outside_seats: bool,
    pub wants_events: bool,
    pub model: Option<Arc<Model>>,
    /// When the wall-clock budget began.
    pub started: Instant,
}

/// Hosts the episode. The seats stay connected, so that they outlast the writing of the artifacts.
/// The error says why the config cannot be played with the seats that came.
pub async fn host(hub: &Arc<Hub>, settings: &HostSettings) -> Result<Artifacts, String> {
    let (game, hosting) = (settings.setup.game(), settings.setup.hosting());
    let deadline = settings.started + hosting.wall_clock_budget;
    let lobby_time = settings.connect_timeout.or(hosting.lobby_timeout).unwrap_or(Duration::MAX);
    lobby(hub, settings.started + lobby_time.min(hosting.wall_clock_budget), deadline).await;

    let (registrations, no_shows) = freeze(hub, settings);
    if let Some((seat, _)) = registrations.iter().find(|(_, it)| it.needs_briefing(game.info())) {
        hosting
            .wording
            .check_briefing()
            .map_err(|why| format!("seat {seat} is a prompt, but {why}"))?;
    }
    let entrants = registrations.map(|it| it.entrant.clone());
    let options = Options {
        published: true,
        replay: true,
        analysis: settings.wants_events,
        broadcast: true,
        ..Options::default()
    };
    let mut episode = settings.setup.start(settings.seed, &entrants, options);
    let commanders = BySeat::from_fn(|seat| -> Option<Box<dyn Commander>> {
        match entrants[seat].kind {
            PolicyKind::Scripted => None,
            PolicyKind::Llm => {
                let (model, prompt) = (settings.model.clone(), &registrations[seat].prompt);
                Some(Box::new(ModelSeat::new(model, prompt, hosting.clone())))
            }
            PolicyKind::External => {
                let link = SeatLink { hub: hub.clone(), seat, patient: false };
                Some(Box::new(
                    ExternalSeat::new(link, Some(hosting.turn_budget)).worded(hosting.wording),
                ))
            }
        }
    });
    let (pacing, transcript) = (hosting.pacing, Vec::new());
    let callers = registrations.map(|it| it.calls_a_model);
    let budget = Some(Budget::new(hosting, deadline, settings.model.clone(), callers));
    EpisodeLoop { game, hub, commanders, pacing, budget, transcript }.run(&mut *episode).await;

    let artifacts = Artifacts::of(&*episode, &no_shows);
    hub.keep_replay(artifacts.replay.clone());
    Ok(artifacts)
}

async fn lobby(hub: &Hub, time_out: Instant, deadline: Instant) {
    let is_over = || {
        let (seats, now) = (hub.seats(), Instant::now());
        let is_settled = |seat| match &seats.slots[seat] {
            slot if slot.registration.is_some() => true,
            slot => match slot.first_connected {
                Some(since) => now >= (since + TIME_TO_REGISTER).min(time_out + LAST_CALL),
                None => now >= time_out,
            },
        };
        (now >= deadline || hub.open_seats().all(is_settled)).then_some(())
    };
    while timeout(LOBBY_FRAME_TIME, hub.wait_for(is_over)).await.is_err() {
        hub.show_lobby();
    }
}

/// Fixes each seat's policy, and finds the seats that never registered.
fn freeze(hub: &Hub, settings: &HostSettings) -> (BySeat<Registration>, Vec<NoShow>) {
    let (info, mut seats) = (settings.setup.game().info(), hub.seats());
    seats.frozen = true;
    let registrations = BySeat::from_fn(|seat| match seats.slots[seat].registration.clone() {
        Some(it) if it.entrant.kind == PolicyKind::External && !settings.allows_outside_seats => {
            tracing::warn!(
                "seat {seat} asked to decide for itself, which is denied; it plays the baseline"
            );
            Registration::of(Entrant::scripted(info, 0))
        }
        Some(it) if it.is_misnamed => {
            tracing::warn!(
                "seat {seat} named a baseline that this game lacks; it plays the default"
            );
            it
        }
        Some(registration) => registration,
        None => {
            tracing::warn!("seat {seat} never registered; it plays the baseline");
            Registration::of(Entrant::absent(info))
        }
    });
    let kinds = registrations.map(|it| it.entrant.kind);
    tracing::info!("play begins; the seats are {}", kinds.map(ToString::to_string).0.join(", "));
    if settings.model.is_none() && kinds.0.contains(&PolicyKind::Llm) {
        tracing::warn!("LLM provider is unavailable, so prompts will play the baseline");
    }
    let no_shows = hub.open_seats().filter(|&seat| seats.slots[seat].registration.is_none());
    let no_show =
        |seat| NoShow { seat, had_connected: seats.slots[seat].first_connected.is_some() };
    (registrations, no_shows.map(no_show).collect())
}
