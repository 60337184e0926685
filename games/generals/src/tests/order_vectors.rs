//! Replies that the original game read, and where we read them otherwise.

use cogcade_engine::{Records, Rules, Seat, reply, to_value};
use serde_json::json;

use super::config;
use super::vectors::VECTORS;
use crate::Generals;

#[test]
#[ignore = "needs ../shared"]
fn replies_are_read_as_the_original_reads_them() {
    let seat = Seat::ALL[0];
    for case in VECTORS.lines("orders.jsonl") {
        let mut game = Generals::new(&config(json!({})));
        if let Some(previous) = case["previous"].as_object() {
            game.install(seat, &game.recorded_order(previous).unwrap());
        }
        let name = case["case"].as_str().unwrap();
        let order = reply::read(&game, seat, case["reply"].as_str().unwrap());
        if case["ok"] == false {
            let is_read_better = name.contains("4097") || name.contains("first object");
            assert_eq!(order.is_ok(), is_read_better, "{name}");
            continue;
        }
        let (reply::Reading { order, repairs, .. }, grid) =
            (order.unwrap(), &game.world.board.grid);
        assert_eq!(to_value(&order), case["plan"], "{name}");
        assert_eq!(case["repairs"], repairs.rejected_values, "{name}");
        assert_eq!(json!(order.plan(grid).order(grid).target), case["target_on_16x10"], "{name}");
    }
}
