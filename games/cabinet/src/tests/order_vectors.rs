//! Replies that the original game read, and where we read them otherwise.

use cogcade_engine::{BySeat, reply, to_value};
use cogcade_testkit::{list, seat_in};
use serde_json::json;

use super::vectors::VECTORS;
use super::{adopt, started};
use crate::geometry::Side;
use crate::order::{Order, Stance};
use crate::rules::BallState;

#[test]
#[ignore = "needs ../shared"]
fn replies_are_read_alike() {
    for case in VECTORS.lines("orders.jsonl").iter().filter(|case| case["may_differ"] == false) {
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
        assert_eq!(to_value(&read), case["expect"], "{}", case["reply"]);
    }
}
