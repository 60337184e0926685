//! How long the lobby, a turn and a tick wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cogcade_catalog::CATALOG;
use cogcade_engine::Seat;
use serde_json::json;

use crate::crowd::{Habit, Role};
use crate::services::Overloaded;
use crate::{Hosted, Scenario};

#[test]
fn the_platforms_connect_time_out_wins_and_a_last_comer_may_still_register() {
    let slow = |comes_ms, registers_ms| Habit::Slow { comes_ms, registers_ms };
    for (habit, lobby_ms, is_seated, is_reported) in [
        (slow(2000, 4000), 4000, true, false),
        (slow(29_000, 32_000), 32_000, true, false),
        (slow(0, 11_000), 11_000, true, false),
        (slow(29_000, 34_000), 33_000, false, true),
        (Habit::NeverComes, 30_000, false, true),
    ] {
        let changes = json!({ "player_connect_timeout_seconds": 30, "lobbyJoinTimeoutTicks": 24 });
        let mut scenario = Scenario::plain(
            CATALOG.by_name("generals").unwrap(),
            changes,
            (Role::Baseline, Habit::Punctual),
        );
        scenario.seats[Seat::ALL[0]].1 = habit;
        let Hosted { results, artifacts, took, .. } = scenario.host(0);
        assert!(took.as_millis().abs_diff(lobby_ms) < 100, "{habit:?}: {took:?}");
        assert_eq!(results["deadSeats"], json!([!is_seated, false, false, false]), "{habit:?}");
        assert_eq!(artifacts.player_failure.is_some(), is_reported, "{habit:?}");
    }
}

#[test]
fn seats_share_one_deadline_and_retry_once_if_the_wait_fits() {
    for (retry_after, calls_each, turn_seconds) in
        [(None, 2, 7 + 3), (Some("2"), 2, 2 + 3), (Some("9"), 2, 11), (Some("11"), 1, 0)]
    {
        let changes =
            json!({ "maxTurns": 8, "attempt1Ms": 7000, "retryMs": 3000, "turnBudgetMs": 11_000 });
        let mut scenario = Scenario::plain(
            CATALOG.by_name("generals").unwrap(),
            changes,
            (Role::Prompt, Habit::Punctual),
        );
        let calls = Arc::new(AtomicUsize::new(0));
        scenario.model = Box::new(Overloaded { retry_after, calls: calls.clone() });
        let Hosted { results, took, .. } = scenario.host(0);
        assert_eq!(results["fallbackTurns"], json!([1, 1, 1, 1]));
        assert_eq!((calls.load(Ordering::Relaxed), took.as_secs()), (4 * calls_each, turn_seconds));
    }
}

#[test]
fn a_tick_waits_only_for_a_connected_seat_that_is_not_ready() {
    for game in ["cabinet", "knights"] {
        for (habit, ms_a_tick) in [(Habit::Punctual, 0), (Habit::NeverReady, 42)] {
            let changes = json!({ "seed": 3, "maxTicks": 240 });
            let mut scenario = Scenario::plain(
                CATALOG.by_name(game).unwrap(),
                changes,
                (Role::Baseline, Habit::Punctual),
            );
            scenario.seats[Seat::ALL[3]].1 = habit;
            let Hosted { results, took, .. } = scenario.host(0);
            let ticks = results["finalTick"].as_u64().unwrap();
            assert_eq!(took.as_millis() as u64 / ticks, ms_a_tick, "{game}");
        }
    }
}

#[test]
fn every_variant_draws_its_seed_and_ends_before_the_platforms_deadline() {
    for &game in CATALOG.games {
        let manifest = cogcade_server::manifest::manifest(game, &Default::default());
        let deadline = 60 * manifest["episode_timeout_minutes"].as_u64().unwrap();
        for variant in 0..game.info().variants.len() {
            let config = crate::league_config(game, variant, json!({}));
            let read = || cogcade_server::contract::HostedConfig::read(game, &config).unwrap();
            let (hosted, hosting) = (read(), read().setup.hosting());
            assert!((0..3).any(|_| read().seed != hosted.seed));
            assert!(
                hosted.connect_timeout.is_some() && hosting.wall_clock_budget.as_secs() < deadline
            );
        }
    }
}

#[test]
fn seats_that_call_a_model_themselves_are_spaced_as_their_game_spaces_them() {
    for (game, role, changes, is_spaced) in [
        ("knights", Role::Caller, json!({}), true),
        ("knights", Role::Program, json!({}), false),
        ("cabinet", Role::Caller, json!({}), false),
        ("cabinet", Role::Caller, json!({ "turnSpacingMs": 9000 }), true),
    ] {
        let scenario =
            Scenario::plain(CATALOG.by_name(game).unwrap(), changes, (role, Habit::Punctual));
        let Hosted { ledger, took, .. } = scenario.host(0);
        let turns = ledger.seats.values().map(|it| u64::from(it.own_turns)).max().unwrap();
        assert!(turns > 2 && ledger.seats.values().all(|it| it.fallback_turns == 0));
        assert_eq!(took.as_secs() >= 9 * (turns - 1), is_spaced, "{game} {role:?}");
    }
}
