//! Configs are checked, and any that is accepted can be played.

use cogcade_engine::{Value, object};
use cogcade_testkit::EVERYTHING;
use serde_json::json;

use crate::support::{Case, Subject};

pub fn a_wrong_config_names_its_key(subject: &Subject) {
    let game = subject.game;
    let changes = |json: Value| object(json);
    let misspelt = game.variant_config(None, &changes(json!({ "Seeed": 1 }))).unwrap_err();
    assert_eq!(misspelt, r#"unknown config key "Seeed"; did you mean "seed"?"#);
    for (key, _) in game.config_schema()["properties"].as_object().unwrap() {
        let config = game.variant_config(None, &changes(json!({ key: { "wrong": 1.5 } }))).unwrap();
        let error = game
            .configure(&config)
            .err()
            .unwrap_or_else(|| panic!("{key} of {}", game.info().name));
        assert!(error.contains(key), "{key}: {error}");
    }
}

pub fn no_schema_promises_a_default_seed(subject: &Subject) {
    let game = subject.game;
    let seed = &game.config_schema()["properties"]["seed"];
    assert!(seed.is_object() && seed.get("default").is_none(), "{}", game.info().name);
}

pub fn extreme_config_values_are_refused_or_played(subject: &Subject) {
    let game = subject.game;
    for (key, _) in game.config_schema()["properties"].as_object().unwrap() {
        for value in [i64::MIN, i32::MIN.into(), -1, 0, i32::MAX.into(), i64::MAX] {
            let config = game.variant_config(None, &object(json!({ key: value }))).unwrap();
            let Ok(setup) = game.configure(&config) else { continue };
            let hosting = setup.hosting();
            assert!(
                hosting.turn_budget.max(hosting.wall_clock_budget).as_secs() < 1 << 32,
                "{key}"
            );
            let case = Case { game, config, setup, seed: value };
            let mut episode = case.play_until(150, EVERYTHING, |_| {});
            episode.stop_for_deadline();
            assert_eq!(game.verify(episode.replay().unwrap()).unwrap().problem, None, "{case}");
        }
    }
}
