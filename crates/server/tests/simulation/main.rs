//! Hosted episodes on a paused clock, with the shipped timings and every kind of fault.
//!
//! One seed picks an episode's config and faults. `SIMULATION_SEED=N` runs that one alone.

mod crowd;
mod seats;
mod services;
mod timing;

use cogcade_testkit::{BREAKING_TICK, Flaw, Toy};
use std::sync::Arc;
use std::time::Duration;

use cogcade_engine::{AnyGame, BySeat, Cause, Ledger, Object, Seat, Value, object};
use cogcade_io::env::Environment;
use cogcade_io::http::Transport;
use cogcade_io::uri::Uri;
use cogcade_seats::model::{self, Client, Providers};
use cogcade_server::artifacts::{Artifacts, Destination, Destinations};
use cogcade_server::contract::HostedConfig;
use cogcade_server::hub::{MAX_VIEWERS, Refusal, ViewerKind};
use cogcade_server::manifest::manifest;
use cogcade_server::{HostSettings, Hub, host};
use crowd::{Habit, Role};
use fastrand::Rng;
use serde_json::json;
use services::{Model, Store};
use tokio::time::Instant;

const EPISODES: u64 = 1000;
/// The others are cut short, which leaves every time limit as it is.
const FULL_LENGTH_EVERY: u64 = 31;

struct Scenario {
    game: AnyGame,
    config: Object,
    seats: BySeat<(Role, Habit)>,
    viewers: usize,
    model: Box<dyn Transport>,
    model_is_healthy: bool,
}

struct Hosted {
    artifacts: Artifacts,
    results: Value,
    /// As the replay tells it.
    ledger: Ledger,
    took: Duration,
}

/// A variant's config as the platform would send it.
fn league_config(game: AnyGame, variant: usize, changes: Value) -> Object {
    let mut config =
        object(manifest(game, &Default::default())["variants"][variant]["game_config"].take());
    config.insert("tokens".into(), json!(["a", "b", "c", "d"]));
    config.extend(object(changes));
    config
}

impl Scenario {
    fn random(seed: u64) -> Scenario {
        let mut rng = Rng::with_seed(seed);
        let game =
            cogcade_catalog::CATALOG.games[seed as usize % cogcade_catalog::CATALOG.games.len()];
        let mut config =
            league_config(game, rng.usize(..game.info().variants.len()), json!({ "seed": seed }));
        if !seed.is_multiple_of(FULL_LENGTH_EVERY) {
            let short = object(
                json!({ "maxTicks": 240, "maxTurns": 40, "startWaitTicks": 8, "gameOverTicks": 8 }),
            );
            config.extend(
                short
                    .into_iter()
                    .filter(|(key, _)| game.config_schema()["properties"].get(key).is_some()),
            );
        }
        let seats = BySeat::from_fn(|_| (Role::random(&mut rng), Habit::random(&mut rng)));
        let model = Model::new(seed, if rng.u8(..3) == 0 { 0.0 } else { rng.f64() });
        let (viewers, model_is_healthy) = (rng.usize(..12).saturating_sub(9), model.is_healthy());
        Scenario { game, config, seats, viewers, model: Box::new(model), model_is_healthy }
    }

    fn plain(game: AnyGame, changes: Value, seat: (Role, Habit)) -> Scenario {
        let (config, model) = (league_config(game, 0, changes), Box::new(Model::new(0, 0.0)));
        Scenario {
            game,
            config,
            seats: BySeat([seat; 4]),
            viewers: 0,
            model,
            model_is_healthy: true,
        }
    }

    fn host(self, seed: u64) -> Hosted {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        runtime.unwrap().block_on(async {
            let HostedConfig { setup, seed: game_seed, tokens, connect_timeout } =
                HostedConfig::read(self.game, &self.config).unwrap();
            let hub = Hub::new(&*setup, tokens, None);
            for (seat, &(role, habit)) in self.seats.iter() {
                tokio::spawn(crowd::player(
                    hub.clone(),
                    seat,
                    role,
                    habit,
                    Rng::with_seed(seed * 4 + seat.index() as u64),
                ));
            }
            for viewer in 0..self.viewers {
                tokio::spawn(crowd::viewer(hub.clone(), Rng::with_seed(seed + viewer as u64)));
            }
            let env = Environment(&|name| {
                (name == "COWORLD_LLM_ENDPOINT").then(|| "http://model.invalid".into())
            });
            let (providers, mut client) =
                (Providers::find(&env).await.unwrap().unwrap(), Client::hosted());
            client.transport = self.model;
            let model = model::Model::find(Arc::new(client), &providers, None, "").await.unwrap();
            let started = Instant::now();
            let settings = HostSettings {
                setup,
                seed: game_seed,
                connect_timeout,
                allows_outside_seats: true,
                wants_events: true,
                model: Some(Arc::new(model)),
                started,
            };
            let artifacts = host(&hub, &settings).await.unwrap();
            let took = started.elapsed();
            assert!(
                took <= settings.setup.hosting().wall_clock_budget + Duration::from_millis(50),
                "seed {seed}"
            );

            let (replay, results) = upload(&artifacts, seed).await;
            let mut playback = self.game.open(&replay).unwrap();
            playback.seek(u32::MAX);
            assert_eq!(playback.outline().verdict.problem, None, "seed {seed}");
            assert_eq!(
                results,
                serde_json::from_str::<Value>(&playback.state().results()).unwrap(),
                "seed {seed}"
            );
            Hosted { artifacts, results, ledger: playback.state().ledger().clone(), took }
        })
    }
}

/// The replay and results, as a store that fails at first has received them.
async fn upload(artifacts: &Artifacts, seed: u64) -> (Vec<u8>, Value) {
    let to = |name| {
        Some(Destination {
            uri: Uri::parse(&format!("http://store.invalid/{name}")).unwrap(),
            method: http::Method::PUT,
        })
    };
    let destinations = Destinations {
        events: to("events"),
        metrics: to("metrics"),
        replay: to("replay"),
        results: to("results"),
        player_failure: to("failure"),
    };
    let store = Store::new(seed);
    artifacts.write(&destinations, &store, async |_| {}).await.unwrap();
    let (names, bodies): (Vec<_>, Vec<_>) = store.into_received().into_iter().unzip();
    let expected = ["/events", "/metrics", "/replay", "/results", "/failure"];
    assert_eq!(
        names,
        expected[..4 + usize::from(artifacts.player_failure.is_some())],
        "seed {seed}"
    );
    (bodies[2].clone(), serde_json::from_slice(&bodies[3]).unwrap())
}

fn check(seed: u64) -> Vec<Cause> {
    let scenario = Scenario::random(seed);
    let (game, seats, is_healthy) = (scenario.game, scenario.seats, scenario.model_is_healthy);
    let Hosted { artifacts, results, ledger, .. } = scenario.host(seed);

    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource(
            "urn:results",
            manifest(game, &Default::default())["game"]["results_schema"].take(),
        )
        .unwrap();
    let schema = compiler.compile("urn:results", &mut schemas).unwrap();
    schemas.validate(&results, schema).unwrap_or_else(|error| panic!("seed {seed}: {error:#}"));
    assert_ne!(results["reason"], "fault", "seed {seed}");

    let absent = seats
        .iter()
        .find(|(_, it)| matches!(it.1, Habit::NeverComes | Habit::TooLate | Habit::Mute));
    let reported = artifacts
        .player_failure
        .map(|it| serde_json::from_slice::<Value>(&it).unwrap()["failed_policy_index"].take());
    assert_eq!(reported, absent.map(|(seat, _)| json!(seat)), "seed {seed}");

    // The provider treats each slot's calls alike, so slots that were asked equally often must fare alike.
    let prompts: Vec<_> = Seat::ALL
        .into_iter()
        .filter(|&seat| seats[seat].0 == Role::Prompt)
        .map(|seat| &ledger.seats[seat])
        .collect();
    for (one, other) in prompts.iter().flat_map(|one| prompts.iter().map(move |other| (one, other)))
    {
        let is_even = one.own_turns + one.fallback_turns != other.own_turns + other.fallback_turns
            || one.fallback_causes == other.fallback_causes;
        assert!(
            is_even && (!is_healthy || one.fallback_turns == 0),
            "seed {seed}: {one:?} {other:?}"
        );
    }
    for (seat, account) in ledger.seats.iter().filter(|&(seat, _)| seats[seat].1 == Habit::Punctual)
    {
        let (decides, is_program) =
            (seats[seat].0 != Role::Baseline, seats[seat].0 == Role::Program);
        assert_eq!(account.own_turns + account.fallback_turns > 0, decides, "seed {seed}");
        assert!(!is_program || account.fallback_turns == 0, "seed {seed}");
    }
    ledger.seats.values().flat_map(|account| account.fallback_causes.keys().copied()).collect()
}

#[test]
fn a_thousand_episodes_survive_their_faults() {
    if let Ok(seed) = std::env::var("SIMULATION_SEED") {
        return drop(check(seed.parse().unwrap()));
    }
    let half = |first| {
        std::thread::spawn(move || (first..EPISODES).step_by(2).flat_map(check).collect::<Vec<_>>())
    };
    let causes = [half(0), half(1)].map(|half| half.join().unwrap()).concat();
    use Cause::*;
    for cause in [
        Timeout,
        TransportError,
        Throttled,
        ParseError,
        NoCredentials,
        ProviderError,
        Refusal,
        SpendLimit,
        Disconnected,
    ] {
        assert!(causes.contains(&cause), "no turn fell back for {cause}");
    }
    assert!(!causes.contains(&Unknown));
}

#[test]
fn a_healthy_provider_serves_every_turn_of_the_slowest_shipped_episode() {
    for &game in cogcade_catalog::CATALOG.games {
        let mut scenario =
            Scenario::plain(game, json!({ "seed": 3 }), (Role::Prompt, Habit::NeverReady));
        scenario.seats[Seat::ALL[1]].1 = Habit::NeverComes;
        let spacing = game.configure(&scenario.config).unwrap().hosting().turn_spacing;
        let Hosted { results, ledger, took, .. } = scenario.host(0);
        assert_eq!(
            (&results["fallbackTurns"], &results["reason"]),
            (&json!([0, 0, 0, 0]), &json!("complete"))
        );
        let turns = ledger.seats.values().map(|account| account.own_turns).max().unwrap();
        assert!(turns > 5 && took >= spacing * (turns - 1));
    }
}

#[test]
fn the_budget_guard_switches_models_off_and_the_deadline_stops_the_game() {
    let cabinet = cogcade_catalog::CATALOG.by_name("cabinet").unwrap();
    let changes = json!({ "seed": 3, "wallClockBudgetSeconds": 90 });
    let Hosted { results, ledger, artifacts, .. } =
        Scenario::plain(cabinet, changes.clone(), (Role::Prompt, Habit::Punctual)).host(0);
    let account = &ledger.seats[Seat::ALL[0]];
    assert!(results["reason"] == "complete" && account.own_turns > 0);
    assert_eq!(account.fallback_causes, [(Cause::BudgetGuard, 24 - account.own_turns)].into());
    let record = format!(r#"{{"k":"budget_guard","turn":{},"remaining_s":"#, account.own_turns);
    assert_eq!(String::from_utf8_lossy(&artifacts.replay).matches(&record).count(), 1);

    let Hosted { results, took, .. } =
        Scenario::plain(cabinet, changes, (Role::Baseline, Habit::NeverReady)).host(0);
    assert_eq!(
        (&results["reason"], &results["endRule"], took.as_secs()),
        (&json!("deadline"), &json!("wall_clock"), 90)
    );
}

#[test]
fn a_connected_seat_has_a_minute_to_register_and_is_reported_if_it_does_not() {
    let generals = cogcade_catalog::CATALOG.by_name("generals").unwrap();
    let Hosted { results, took, artifacts, .. } =
        Scenario::plain(generals, json!({}), (Role::Prompt, Habit::Mute)).host(0);
    assert_eq!((took.as_secs(), &results["deadSeats"]), (60, &json!([true, true, true, true])));
    let report: Value = serde_json::from_slice(&artifacts.player_failure.unwrap()).unwrap();
    assert!(report["message"].as_str().unwrap().contains("slot 3 did not register in time"));
    assert_eq!(report["failed_policy_index"], 0);
}

#[test]
fn a_panic_in_a_game_is_a_fault_with_a_partial_replay() {
    for flaw in [Flaw::PanicsInStep, Flaw::PanicsInView, Flaw::PanicsInDraw] {
        let game = AnyGame::of::<Toy>();
        let Hosted { results, artifacts, .. } =
            Scenario::plain(game, json!({ "flaw": flaw }), (Role::Prompt, Habit::Punctual)).host(0);
        assert_eq!(results["endRule"], "host_error");
        assert_eq!(game.verify(&artifacts.replay).unwrap().ticks, BREAKING_TICK);
    }
}

#[test]
fn without_fast_mode_the_games_own_lobby_and_ticks_take_real_time() {
    let cabinet = cogcade_catalog::CATALOG.by_name("cabinet").unwrap();
    let changes = json!({ "fastMode": false, "lobbyJoinTimeoutTicks": 240, "maxTicks": 480 });
    let mut scenario = Scenario::plain(cabinet, changes, (Role::Baseline, Habit::NeverComes));
    scenario.config.shift_remove("player_connect_timeout_seconds");
    let Hosted { results, took, .. } = scenario.host(0);
    assert_eq!(took.as_secs(), 10 + results["finalTick"].as_u64().unwrap() / 24);
}

#[test]
fn viewers_past_the_limit_are_turned_away_until_one_leaves() {
    let game = cogcade_catalog::CATALOG.games[0];
    let HostedConfig { setup, tokens, .. } =
        HostedConfig::read(game, &league_config(game, 0, json!({}))).unwrap();
    let hub = Hub::new(&*setup, tokens, None);
    let mut crowd: Vec<_> =
        (0..MAX_VIEWERS).map(|_| hub.admit(ViewerKind::Anyone).unwrap()).collect();
    assert_eq!(hub.admit(ViewerKind::Anyone).err(), Some(Refusal::Full));
    crowd.pop();
    assert!(hub.admit(ViewerKind::Anyone).is_ok());
}
