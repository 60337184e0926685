//! The briefing, and its example reply.

use cogcade_engine::{Orders, Rules, reply, to_value};
use cogcade_testkit::parse;
use serde_json::json;

use super::{RED, config};
use crate::Generals;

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
    let example = briefing.lines().last().unwrap();
    let reading = reply::read(&game, RED, example).unwrap();
    assert_eq!((to_value(&reading.order), reading.repairs.lines), (parse(example), Vec::new()));
}
