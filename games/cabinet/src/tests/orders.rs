//! Replies and the briefing.

use cogcade_engine::{BySeat, Compatibility, Orders, Seat, object, reply, to_value};
use cogcade_testkit::{list, parse};
use serde_json::json;

use super::{RED, ROMS, adopt, read, started, step};
use crate::Cabinet;
use crate::geometry::Side;
use crate::order::{Bearing, Mode};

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
        assert_eq!(read(&under_way(), seat, parse(plain.lines().last().unwrap())).1, [""; 0]);
    }
}

#[test]
fn a_value_that_needs_interpreting_is_one_repair() {
    for (key, given, expected) in [
        ("post", json!(44), json!(43.0)),
        ("post", json!(-1e6), json!(-43.0)),
        ("post", json!("7"), json!(7.0)),
        ("aggression", json!(1.5), json!(1.0)),
        ("aggression", json!(2), json!(5.0 / 255.0)),
        ("aggression", json!(80), json!(0.8)),
        ("aggression", json!("1%"), json!(3.0 / 255.0)),
        ("lead_ticks", json!(2.5), json!(3)),
        ("lead_ticks", json!(null), json!(12)),
        ("stance", json!("AIM"), json!("aim")),
        ("stance", json!("do not chase"), json!("guard")),
        ("stance", json!(3), json!("guard")),
        ("aim_at", json!(["blue"]), json!("BLUE")),
        ("aim_at", json!("anyone except BLUE"), json!("none")),
        ("target_ball", json!(true), json!("any")),
        ("say", json!(5), json!("")),
    ] {
        let (order, repairs) = read(&under_way(), RED, json!({ "note": "n", key: given }));
        assert_eq!(to_value(&order)[key], expected, "{key} {given}");
        assert!(repairs.len() == 1 && repairs[0].starts_with(key), "{repairs:?}");
    }
}

#[test]
fn a_note_beside_a_wrapped_order_does_not_hide_it() {
    let (order, repairs) =
        read(&under_way(), RED, json!({ "note": "go", "order": { "stance": "aim" } }));
    assert_eq!((order.stance.mode, order.note.as_str(), repairs.len()), (Mode::Aim, "go", 1));
}

#[test]
fn a_post_that_a_league_would_not_carry_over_is_a_repair() {
    let mut game = under_way();
    let (camp, _) = read(&game, RED, json!({ "stance": "camp", "post": 9 }));
    adopt(&mut game, BySeat::from_fn(|_| Some(camp.clone())));
    let (order, repairs) = read(&game, RED, json!({ "stance": "camp" }));
    assert_eq!((order, repairs.len()), (camp, 1));
}

fn strict_refusal(game: &Cabinet, reply: &str) -> Option<String> {
    reply::read(game, RED, reply).unwrap().strict_refusal
}

#[test]
fn a_strict_league_takes_only_exact_values_that_suit_the_board() {
    let mut game = under_way();
    game.board.defenders[Side::ALL[2]].lives = 0;
    for (key, taken, refused) in [
        ("stance", json!(["camp", "catch"]), json!(["Guard", "defend", null])),
        ("target_ball", json!(["any", "B2"]), json!(["B3", "b1", 1, "none", null])),
        ("aim_at", json!(["none", "BLUE"]), json!(["RED", "GREEN", "blue", "opposite", null])),
        ("post", json!([-43, 42.5]), json!([43.1, "0", null])),
        ("lead_ticks", json!([0, 48]), json!([-1, 49, 2.0, "2"])),
        ("aggression", json!([0, 0.5, 1]), json!([1.01, 80, true])),
        ("say", json!(["é".repeat(99)]), json!([7, null])),
        ("aimAt", json!([]), json!(["BLUE"])),
    ] {
        let refusal = |value| {
            strict_refusal(&game, &json!({ "stance": "aim", "note": "n", key: value }).to_string())
        };
        list(&taken).iter().for_each(|value| assert_eq!(refusal(value), None));
        for value in list(&refused) {
            assert!(refusal(value).is_some_and(|why| why.contains(key)), "{key} {value}");
        }
    }
    assert_eq!(strict_refusal(&game, r#"{"post":1}"#).unwrap(), "stance is missing");
    assert!(
        strict_refusal(&started(json!({ "catchEnabled": false })), r#"{"stance":"catch"}"#)
            .is_some()
    );
}

#[test]
fn nothing_that_is_taught_is_refused_by_a_strict_league() {
    let prompts = [
        include_str!("../../../../examples/prompts/cabinet-hunter.txt"),
        include_str!("../../../../examples/prompts/cabinet-keeper.txt"),
        include_str!("../../../../examples/prompts/cabinet-frenzy.txt"),
    ];
    for rom in ROMS.into_iter().chain(["frenzy"]) {
        let game = started(json!({ "rom": rom }));
        let briefing = game.briefing(RED);
        let stances =
            briefing.lines().filter_map(|line| line.strip_prefix("  - ")?.split_once(':'));
        let refusals =
            stances.map(|(it, _)| strict_refusal(&game, &json!({ "stance": it }).to_string()));
        assert_eq!(
            refusals.collect::<Vec<_>>(),
            vec![None; 4 + usize::from(game.config.catch_enabled)]
        );
        assert!(briefing.contains("whose state is live") && briefing.contains("all eight keys"));
        for text in prompts.into_iter().chain([briefing.as_str()]) {
            assert!(Bearing::ALL.iter().all(|it| !text.contains(it.name())), "{text}");
        }
    }
}

#[test]
fn only_an_outside_seat_is_told_when_each_ball_reaches_it() {
    let (game, key) = (under_way(), "arrive_in_ticks_for_you");
    assert!(to_value(&game.prompt_view(RED))["balls"][0].get(key).is_none());
    let views = Seat::ALL.map(|seat| to_value(&game.view(seat)));
    let first = views.iter().find(|it| it["you"]["alias"] == it["balls"][0]["arrive_at"]).unwrap();
    assert_eq!(first["balls"][0][key], first["balls"][0]["arrive_in_ticks"]);
}
