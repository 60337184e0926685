//! Reading configs.

use crate::Cabinet;
use cogcade_engine::config::Origin;
use cogcade_engine::{Compatibility, Value, object};
use cogcade_testkit::parse;
use serde_json::json;

use super::{GAME, config};
use crate::INFO;

#[test]
fn a_key_outranks_the_rom_which_outranks_the_defaults() {
    let it = config(json!({ "rom": " QuadraPong ", "brickRows": 2, "numAgents": 2 })).unwrap();
    assert_eq!((it.brick_rows, it.starting_lives, it.ball_count, it.min_players), (2, 5, 2, 2));
}

#[test]
fn a_bad_config_is_refused_with_its_key() {
    for (key, value) in [
        ("rom", json!("pong")),
        ("rom", json!(3)),
        ("startingLives", json!(0)),
        ("startingLives", json!(3.0)),
        ("ballCount", json!(4)),
        ("ballCount", json!(u64::MAX)),
        ("ballCount", Value::Null),
        ("catchEnabled", json!("yes")),
        ("ballSpeedMaxMilli", json!(500)),
        ("maxTicks", json!(2881)),
        ("maxTicks", json!(1_200_000_000)),
        ("turnTicks", json!(0)),
        ("gameOverTicks", json!(i32::MAX)),
        ("turnBudgetMs", json!(999)),
        ("retryMs", json!(999)),
        ("players", json!([{}, {}, {}, {}, {}])),
        ("slots", json!("RED")),
    ] {
        let error = GAME.configure(&object(json!({ key: value }))).err().unwrap();
        assert!(error.contains(key), "{key} = {value}: {error}");
    }
}

#[test]
fn names_are_distinct_and_never_empty() {
    let players = json!([{ "name": "Player3" }, { "name": "Player3" }, { "name": " " }]);
    let names = Cabinet::names(
        &cogcade_engine::config::parse(&object(json!({ "players": players }))).unwrap(),
        Origin::Live,
    );
    assert_eq!(names.0, ["Player3", "Player3 (2)", "Player3 (3)", "Player4"]);
}

#[test]
fn the_shipped_configs_are_valid_and_use_only_known_keys() {
    for json in INFO.variants.iter().map(|it| it.config).chain([INFO.certification().config]) {
        assert_eq!(GAME.unknown_keys(&object(parse(json))), [""; 0]);
        assert_eq!(config(parse(json)).unwrap().rom.name(), parse(json)["rom"]);
    }
}
