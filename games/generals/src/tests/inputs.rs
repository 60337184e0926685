//! Configs, replies, views and replays from outside.

use cogcade_engine::config::{Config as _, Origin};
use cogcade_engine::{Cue, Events, Learning, Orders, Records, Rules, object, reply, to_value};
use serde_json::json;

use super::vectors::{PLAN_RECORD, payloads};
use super::{GAME, RECORDING, RED, config, parse, play, variant};
use crate::board::{Cell, Pcg};
use crate::order::{CityPolicy, Intent, Plan};
use crate::{Config, Generals, INFO};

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
        ("maxTurns", json!(u64::MAX)),
        ("growthPeriod", json!(0)),
        ("directiveEvery", json!("8")),
        ("attempt1Ms", json!(1500)),
        ("turnBudgetMs", json!(9999)),
        ("wallClockBudgetSeconds", json!(721)),
        ("players", json!(["Red"])),
    ];
    for (key, value) in bad {
        let error = Config::resolve(&object(json!({ key: value })), Origin::Live).unwrap_err();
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
        let episode = play(&extreme, i64::MIN, players, RECORDING);
        assert_eq!(parse(&episode.state().results())["reason"], "complete", "{extreme}");
        assert_eq!(GAME.verify(episode.replay().unwrap()).unwrap().problem, None);
    }
}

#[test]
fn names_need_exactly_four_players() {
    assert_eq!(config(json!({ "players": [{ "name": "solo" }] })).names()[RED], "seat-0");
    assert_eq!(config(variant("ffa")).names()[RED], "Red");
    assert_eq!(config(parse(INFO.certification.config)).seed, 42);
}

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let game = Generals::new(&config(json!({
        "boardW": 22, "boardH": 14, "maxTurns": 333, "cityArmy": 57, "growthPeriod": 19,
        "directiveEvery": 11, "scoutArmy": 13, "missionMaxSteps": 17,
    })));
    let briefing = game.briefing(RED);
    let phrases = [
        "22 cells wide and 14",
        "after 333",
        "with 57",
        "Every 19",
        "Every 11",
        "at most 13",
        "up to 17",
    ];
    for phrase in phrases {
        assert!(briefing.contains(phrase), "{phrase}");
    }
    let (example, mut repairs) = (briefing.lines().last().unwrap(), Vec::new());
    let order = game.read_order(RED, &reply::find_object(example).unwrap(), &mut repairs).unwrap();
    assert_eq!((to_value(&order), repairs), (parse(example), Vec::new()));
}

#[test]
fn a_plan_input_inherits_nothing_and_tolerates_wrong_types() {
    let mut game = Generals::new(&Config::default());
    let mut plan_after = |input: &str| {
        game.apply(Cue::Plan(input), &mut Events::default()).unwrap();
        game.world.realms[RED].plan
    };
    let blank = Plan { cities: CityPolicy::Cheap, ..Plan::only(Intent::Expand) };
    let extreme = r#"{"seat":0,"intent":"raid","target":[99,"y",0],"reserve":5000,"scouts":-1}"#;
    let clamped = Plan { intent: Intent::Raid, target: Some(Cell::new(15)), reserve: 999, ..blank };
    assert_eq!(plan_after(extreme), clamped);
    assert_eq!(plan_after(r#"{"seat":4,"intent":"gather"}"#), clamped);
    assert_eq!(plan_after(r#"{"seat":0,"intent":7,"target":[1],"reserve":2.5,"note":{}}"#), blank);
}

#[test]
fn damaged_replays_are_judged_without_a_panic() {
    let episode =
        play(&json!({ "maxTurns": 40 }), 1, ["sprawl", "crown", "rush", "sprawl"], RECORDING);
    let (sound, mut rng, mut refused) = (episode.replay().unwrap(), Pcg::new(1), 0);
    let first_plans_end = payloads(sound, PLAN_RECORD)[4].end;
    for _ in 0..1500 {
        let mut damaged = sound.to_vec();
        damaged[rng.below(first_plans_end)] = b"0369-\"{[\xFF"[rng.below(9)];
        refused += usize::from(GAME.verify(&damaged).map_or(true, |it| it.problem.is_some()));
    }
    assert!(refused > 500);
}

#[test]
fn a_malformed_view_has_no_features() {
    let view = to_value(&Generals::new(&Config::default()).view(RED));
    let damage = [
        ("/you", json!("PINK-alpha")),
        ("/of", json!(0)),
        ("/board/w", json!(4000)),
        ("/board/sight/0", json!("+")),
        ("/armies/0/cell", json!([16, 0])),
    ];
    for (pointer, value) in damage {
        let mut damaged = view.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert!(Generals::view_features(&damaged).is_err(), "{pointer}");
    }
}
