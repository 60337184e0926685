//! Reading configs.

use cogcade_engine::object;
use cogcade_testkit::{EVERYTHING, parse};
use serde_json::json;

use super::{GAME, RED, play, variant};

#[test]
fn a_bad_config_is_refused_by_its_key() {
    let bad = [
        ("num_agents", json!(2)),
        ("boardW", json!(15)),
        ("boardW", json!(16.0)),
        ("boardH", json!(34)),
        ("mountainPct", json!(-1)),
        ("cityCount", json!(6)),
        ("cityArmy", json!(0)),
        ("cityArmy", json!(100_001)),
        ("maxTurns", json!(u64::MAX)),
        ("growthPeriod", json!(0)),
        ("directiveEvery", json!("8")),
        ("attempt1Ms", json!(1500)),
        ("turnBudgetMs", json!(999)),
        ("wallClockBudgetSeconds", json!(721)),
        ("players", json!(["Red"])),
        ("slots", json!([0, 1, 2, 3, 4])),
    ];
    for (key, value) in bad {
        let error = GAME.configure(&object(json!({ key: value }))).err().unwrap();
        assert!(error.contains(key), "{key}: {error}");
    }
}

#[test]
fn extreme_configs_play_and_verify() {
    let (most, players) = (u32::MAX, ["sprawl", "crown", "rush", "champion"]);
    for extreme in [
        json!({ "boardW": 6, "boardH": 6, "mountainPct": 60, "cityCount": 1_000_000 }),
        json!({ "boardW": 32, "boardH": 32, "mountainPct": 60, "maxTurns": 30 }),
        json!({ "growthPeriod": 1, "directiveEvery": 1, "missionMaxSteps": 1, "maxTurns": 20 }),
        json!({ "growthPeriod": most, "directiveEvery": most, "scoutArmy": most, "cityArmy": 100_000 }),
    ] {
        let episode = play(&extreme, i64::MIN, players, EVERYTHING);
        assert_eq!(parse(&episode.state().results())["reason"], "complete", "{extreme}");
        assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
    }
}

#[test]
fn names_need_exactly_four_players() {
    let name = |config| {
        play(&config, 1, ["sprawl"; 4], EVERYTHING).state().ledger().seats[RED].name.clone()
    };
    assert_eq!(name(json!({ "players": [{ "name": "solo" }] })), "seat-0");
    assert_eq!(name(variant("ffa")), "Red");
}

#[test]
fn a_config_is_refused_if_its_replay_could_not_be_read_back() {
    let with_players = |count| json!({ "maxTurns": 1, "players": vec![json!({}); count] });
    let error = GAME.configure(&object(with_players(6000))).err().unwrap();
    assert!(error.contains("a replay's header holds 65535"), "{error}");
    let episode = play(&with_players(5000), 1, ["sprawl"; 4], EVERYTHING);
    assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
}
