//! Replies that the original game read, and where we read them otherwise.

use cogcade_engine::{BySeat, Value, object, reply, to_value};
use cogcade_testkit::{list, parse, seat_in};
use serde_json::json;

use super::vectors::VECTORS;
use super::{adopt, started};
use crate::geometry::Side;
use crate::order::{Order, Stance};
use crate::rules::BallState;

const PROSE: &str = "the name is plain in its prose";
const OVERSHOT: &str = "a number a little past its range is no percentage";
/// A reply, the keys in which our order differs from the original's, and why.
const DIFFERENCES: [(&str, &str, &str); 12] = [
    (r#"{"stance":"aim"} {"stance":"camp"}"#, r#"{"stance":"camp"}"#, "the last order is meant"),
    (r#"{"foo":1} {"stance":"camp"}"#, r#"{"stance":"camp"}"#, "the first object is no order"),
    (r#"{"orders":{"stance":"aim"}}"#, r#"{"stance":"aim"}"#, "a wrapper is taken off"),
    (r#"{"Stance": "aim"}"#, r#"{"stance":"aim"}"#, "keys are read in any letter case"),
    (r#"{"stance": "I will aim"}"#, r#"{"stance":"aim"}"#, PROSE),
    (r#"{"target_ball": "the second ball"}"#, r#"{"target_ball":"B2"}"#, PROSE),
    (r#"{"target_ball": "the ball 2"}"#, r#"{"target_ball":"B2"}"#, PROSE),
    (r#"{"target_ball": 2.0}"#, r#"{"target_ball":"B2"}"#, "2.0 is 2"),
    (r#"{"stance": "aim", "aim_at": "whoever scored"}"#, r#"{"aim_at":"none"}"#, "it names no RED"),
    (r#"{"stance": "camp", "post": 43.01}"#, r#"{"post_uu":430000}"#, OVERSHOT),
    (
        r#"{"stance": "camp", "post": -80}"#,
        r#"{"post_uu":-430000}"#,
        "a post is never a percentage",
    ),
    (r#"{"stance": "guard", "aggression": 1.5}"#, r#"{"aggression_255":255}"#, OVERSHOT),
];
const DEFAULT_ORDER: &str = r#"{"stance":"guard","target_ball":"any","aim_at":"none","post_uu":0,
    "lead_ticks":12,"aggression_255":204,"note":"","say":""}"#;

#[test]
#[ignore = "needs ../shared"]
fn replies_are_read_alike_but_for_the_originals_misreadings() {
    let mut differences = 0;
    for case in VECTORS.lines("orders.jsonl") {
        let live = list(&case["live"]);
        let mut game =
            started(json!({ "ballCount": live.len(), "catchEnabled": case["catch_enabled"] }));
        game.seating = BySeat(Side::ALL);
        for (defender, _) in
            game.board.defenders.0.iter_mut().zip(list(&case["out"])).filter(|it| *it.1 == true)
        {
            defender.lives = 0;
        }
        for (ball, _) in game.board.balls.iter_mut().zip(live).filter(|it| *it.1 == true) {
            ball.state = BallState::Live;
        }
        if let Some(post) = case["previous"]["post_uu"].as_i64() {
            let mode = serde_json::from_value(case["previous"]["stance"].clone()).unwrap();
            let previous = Stance { mode, post: post as i32, ..Stance::DEFAULT };
            adopt(&mut game, BySeat::from_fn(|_| Some(previous.into())));
        }
        let order = reply::read(&game, seat_in(&case["cabinet"]), case["reply"].as_str().unwrap())
            .map(|it| it.order);
        let read = order.ok().map(|Order { stance, note, say, .. }| {
            json!({
                "stance": stance.mode, "target_ball": stance.target_name(),
                "aim_at": stance.aim_name(), "post_uu": stance.post, "lead_ticks": stance.lead_ticks,
                "aggression_255": stance.aggression, "note": note, "say": say,
            })
        });
        let (read, original) = (to_value(&read), &case["expect"]);
        let Some((reply, changes, why)) = DIFFERENCES.iter().find(|it| case["reply"] == it.0)
        else {
            assert_eq!(read, *original, "{}", case["reply"]);
            continue;
        };
        let layers = [parse(DEFAULT_ORDER), original.clone(), parse(changes)];
        assert_eq!(read, layers.into_iter().flat_map(object).collect::<Value>(), "{reply}: {why}");
        assert_ne!(read, *original, "{reply}");
        differences += 1;
    }
    assert_eq!(differences, DIFFERENCES.len());
}
