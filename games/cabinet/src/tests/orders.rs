//! Replies and the briefing.

use cogcade_engine::{BySeat, Orders, Seat, object, to_value};
use cogcade_testkit::parse;
use serde_json::json;

use super::{RED, read, started, step};
use crate::Cabinet;
use crate::geometry::Side;

/// A game in which RED is seat 0 and both balls are live.
fn under_way() -> Cabinet {
    let mut game = started(json!({}));
    game.seating = BySeat(Side::ALL);
    step(&mut game);
    game
}

#[test]
fn names_are_found_inside_prose() {
    for (key, given, expected) in [
        ("stance", "I will aim", "aim"),
        ("stance", "Rush them!", "chase"),
        ("stance", "camp and hold", "camp"),
        ("target_ball", "the ball 2", "B2"),
        ("target_ball", "the second ball", "B2"),
        ("target_ball", "B1 or B2", "any"),
        ("aim_at", "Green's mouth", "GREEN"),
        ("aim_at", "whoever scored on blue", "BLUE"),
        ("aim_at", "minus_along", "YELLOW"),
    ] {
        let (order, _) = read(&under_way(), RED, json!({ key: given }));
        assert_eq!(to_value(&order)[key], expected, "{given}");
    }
}

#[test]
fn each_changed_value_is_one_repair() {
    let reply = json!({
        "stance": "dance", "target_ball": "B3", "aim_at": "RED", "post": 80, "lead_ticks": "soon",
        "aggression": -1,
    });
    let (_, repairs) = read(&under_way(), RED, reply.clone());
    for key in object(reply).keys() {
        assert_eq!(repairs.iter().filter(|it| it.starts_with(key)).count(), 1, "{repairs:?}");
    }
}

#[test]
fn the_briefing_follows_the_config_and_its_example_needs_no_repair() {
    let changes =
        json!({ "startingLives": 7, "goalHalfCu": 29, "turnTicks": 96, "rom": "foozpong" });
    let (plain, changed) = (under_way().briefing(RED), started(changes).briefing(RED));
    for phrase in ["lives: 7.", "8.57 for each life", "within 29 ", "Every 96 ticks", "second bar"]
    {
        assert!(changed.contains(phrase) && !plain.contains(phrase), "{phrase}");
    }
    assert!(plain.contains("- catch:") && !changed.contains("- catch:"));
    for seat in Seat::ALL {
        let (order, repairs) = read(&under_way(), seat, parse(plain.lines().last().unwrap()));
        assert!(order.stance.aim_at.is_some() && repairs.is_empty(), "{repairs:?}");
    }
}

#[test]
fn only_an_outside_seat_is_told_when_each_ball_reaches_it() {
    let (game, key) = (under_way(), "arrive_in_ticks_for_you");
    assert!(to_value(&game.view(RED))["balls"][0].get(key).is_none());
    let views = Seat::ALL.map(|seat| to_value(&game.outside_view(seat)));
    let first = views.iter().find(|it| it["you"]["alias"] == it["balls"][0]["arrive_at"]).unwrap();
    assert_eq!(first["balls"][0][key], first["balls"][0]["arrive_in_ticks"]);
}
