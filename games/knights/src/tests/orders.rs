//! Replies and the briefing.

use cogcade_engine::config::Origin;
use cogcade_engine::{Orders, Repairs, Seat, Value, object, reply};
use cogcade_testkit::{commanders, list, new_game};
use serde_json::json;

use super::start;
use crate::Knights;
use crate::order::{Intent, Order};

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
    let keys = repaired.repairs.iter().map(|repair| repair.split(':').next().unwrap());
    assert_eq!(keys.collect::<Vec<_>>(), ["note", "intent", "target", "face", "say"]);
    let again = episode.submit(Seat::ALL[1], &repaired.order.to_string(), 0).unwrap();
    assert_eq!((again.order, again.repairs.len()), (repaired.order, 0));
}

#[test]
fn a_missing_target_is_a_repair_where_the_intent_needs_one() {
    let game = new_game::<Knights>(json!({}), Origin::Live);
    for intent in Intent::ALL {
        let (reply, mut repairs) = (object(json!({ "intent": intent })), Repairs::default());
        let order = game.read_order(Seat::ALL[0], &reply, &mut repairs).unwrap();
        assert_eq!(order.target, game.tuning().gate());
        match intent {
            Intent::Hold | Intent::Focus | Intent::FallBack => {
                assert_eq!(repairs.lines, ["target: nothing is no point, so the gate is used"]);
            }
            _ => assert!(repairs.lines.is_empty(), "{repairs:?}"),
        }
    }
}

/// Reads a reply for KNIGHT-beta.
fn read(reply: &Value) -> Result<reply::Reading<Order>, String> {
    let game = new_game::<Knights>(json!({}), Origin::Live);
    reply::read(&game, Seat::ALL[1], &reply.to_string())
}

#[test]
fn of_orders_for_several_heroes_this_heros_is_played() {
    let cog = |id: &str, intent: &str| json!({ "id": id, "intent": intent });
    let (first, last) = (cog("KNIGHT-alpha", "regroup"), cog("ARCHER-beta", "regroup"));
    let (own, unnamed) = (cog("KNIGHT-beta", "screen"), json!({ "intent": "screen" }));
    for reply in [
        json!({ "cogs": [first, own, last] }),
        json!({ "cogs": [first, { "ID": "knight_beta", "Intent": "Screen" }] }),
        json!({ "cogs": [first, unnamed] }),
        json!({ "cogs": { "KNIGHT-alpha": { "intent": "regroup" }, "KNIGHT-beta": unnamed } }),
        json!({ "cogs": json!([first, own]).to_string() }),
        json!({ "orders": [first, own, last] }),
        json!({ "KNIGHT-beta": unnamed, "ARCHER-beta": { "intent": "regroup" } }),
        json!([first, own, last]),
        json!([{ "cogs": [own] }, { "cogs": [last] }]),
    ] {
        let reading = read(&reply).unwrap();
        assert_eq!(reading.order.intent, Intent::Screen, "{reply}");
        assert!(!reading.repairs.lines.is_empty() && reading.strict_refusal.is_some(), "{reply}");
    }
    assert!(read(&json!({ "cogs": [first, last] })).is_err());
}

#[test]
fn a_strict_league_takes_one_exact_order_with_its_required_keys() {
    let cog = json!({ "id": "KNIGHT-beta", "intent": "screen", "target": [1, 2] });
    let refusal = |reply: Value| read(&reply).unwrap().strict_refusal;
    for (key, taken, refused) in [
        ("id", json!([]), json!(["KNIGHT-alpha", "knight-beta", null])),
        ("intent", json!(["fall_back"]), json!(["fall back", "Hold", null])),
        (
            "target",
            json!([[-5, 2e8], [2_000_000_000, 0.5]]),
            json!([[2e9, 1], [1, 2, 3], ["1", 2], null]),
        ),
        ("face", json!([null, [1, 2]]), json!([{ "x": 1, "y": 2 }, [1]])),
        ("say", json!([null, "far too long a shout"]), json!([1])),
        ("note", json!([]), json!(["inside"])),
    ] {
        let with = |value: &Value| {
            let mut cog = cog.clone();
            cog[key] = value.clone();
            refusal(json!({ "note": null, "cogs": [cog] }))
        };
        list(&taken).iter().for_each(|value| assert_eq!(with(value), None));
        for value in list(&refused) {
            assert!(with(value).is_some_and(|why| why.contains(key)), "{key} {value}");
        }
    }
    for key in ["id", "intent", "target"] {
        let mut cog = object(cog.clone());
        cog.remove(key);
        assert_eq!(refusal(json!({ "cogs": [cog] })), Some(format!("{key} is missing")));
    }
    for reply in [json!({ "cogs": [cog], "say": "" }), json!({ "cogs": [cog], "note": 1 }), cog] {
        assert!(refusal(reply).is_some());
    }
}

#[test]
fn every_intent_that_is_taught_is_taken_by_a_strict_league() {
    let briefing = start(json!({}), 1, &commanders()).state().briefing(Seat::ALL[1]);
    assert!(
        briefing.contains(r#"id, which is "KNIGHT-beta""#)
            && briefing.contains("whatever the intent")
    );
    let listed =
        briefing.lines().filter_map(|line| Some(line.strip_prefix("- ")?.split_once(':')?.0));
    let prompts = [
        include_str!("../../../../examples/prompts/knights-hunters.txt"),
        include_str!("../../../../examples/prompts/knights-posts.txt"),
        include_str!("../../../../examples/prompts/knights-siege.txt"),
    ];
    let quoted = prompts.iter().flat_map(|prompt| prompt.split('"').skip(1).step_by(2));
    let taught: Vec<_> = listed.chain(quoted).collect();
    assert!(taught.len() > Intent::ALL.len());
    for intent in taught {
        let reply =
            json!({ "cogs": [{ "id": "KNIGHT-beta", "intent": intent, "target": [1, 2] }] });
        assert_eq!(read(&reply).unwrap().strict_refusal, None);
    }
}
