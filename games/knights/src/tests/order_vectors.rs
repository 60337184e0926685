//! Replies that the original game read, and where we read them otherwise.

use cogcade_testkit::{Record, Reel, commanders, seat_in};
use serde_json::json;

use super::start;
use super::vectors::VECTORS;
use crate::INFO;

#[test]
#[ignore = "needs ../shared"]
fn replies_give_the_originals_orders_and_records() {
    for case in VECTORS.lines("orders.jsonl") {
        let (mut episode, seat) =
            (start(json!({ "startWaitTicks": 0 }), 1, &commanders()), seat_in(&case["seat"]));
        episode.advance();
        let order = episode.submit(seat, case["reply"].as_str().unwrap(), 0).map(|it| it.order);
        assert_eq!(order.as_ref().ok(), case.get("order"), "{}", case["case"]);
        if let Some(record) = case["record"].as_str() {
            episode.step();
            let expected = (1, Record::Chat(seat, record.into()));
            assert!(
                Reel::read(INFO, episode.replay().unwrap()).records.contains(&expected),
                "{record}"
            );
        }
    }
}
