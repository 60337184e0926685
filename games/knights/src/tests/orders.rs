//! Replies and the briefing.

use cogcade_engine::config::Origin;
use cogcade_engine::{Config as _, Object, Orders, Repairs, Rules, Seat, object};
use cogcade_testkit::commanders;
use serde_json::json;

use super::start;
use crate::Knights;
use crate::config::Config;
use crate::order::Intent;

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let changes =
        json!({ "zombieHp": 5, "gateX": 64, "turnTicks": 60, "arrowRange": 333, "maxGames": 3 });
    let (mut episode, seat) = (start(changes, 1, &commanders()), Seat::ALL[3]);
    episode.advance();
    let briefing = episode.state().briefing(seat);
    for fact in [
        "command ARCHER-beta",
        "5 hp",
        "3 swing",
        "5 arrow",
        "x = 64",
        "Every 2.5 s",
        "333 px",
        "270 points",
    ] {
        assert!(briefing.contains(fact), "{fact}");
    }
    let accepted = episode.submit(seat, briefing.lines().last().unwrap(), 0).unwrap();
    assert_eq!((&accepted.order["intent"], accepted.repairs.len()), (&json!("hold"), 0));
}

#[test]
fn each_repair_is_reported_and_the_order_reads_back_unchanged() {
    let mut episode = start(json!({}), 1, &commanders());
    episode.advance();
    let sloppy = json!({
        "note": "n".repeat(161), "intent": "retreat", "target": [-5, 9], "face": "east",
        "say": "{go}",
    });
    let repaired = episode.submit(Seat::ALL[0], &sloppy.to_string(), 0).unwrap();
    let keys = repaired.repairs.iter().map(|repair| repair.split(' ').next().unwrap());
    assert_eq!(keys.collect::<Vec<_>>(), ["note", "intent", "target", "face", "say"]);
    let again = episode.submit(Seat::ALL[1], &repaired.order.to_string(), 0).unwrap();
    assert_eq!((again.order, again.repairs.len()), (repaired.order, 0));
}

#[test]
fn a_missing_target_is_a_repair_where_the_intent_needs_one() {
    let game = Knights::new(&Config::resolve(&Object::new(), Origin::Live).unwrap());
    for intent in Intent::ALL {
        let (reply, mut repairs) = (object(json!({ "intent": intent })), Repairs::default());
        let order = game.read_order(Seat::ALL[0], &reply, &mut repairs).unwrap();
        assert_eq!(order.target, game.tuning().gate());
        match intent {
            Intent::Hold | Intent::Focus | Intent::FallBack => {
                assert_eq!(repairs.lines, ["target is missing; the gate is used"]);
            }
            _ => assert!(repairs.lines.is_empty(), "{repairs:?}"),
        }
    }
}
