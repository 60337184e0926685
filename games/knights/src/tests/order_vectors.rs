//! Replies that the original game read, and where we read them otherwise.

use cogcade_engine::object;
use cogcade_testkit::{Record, TimedFile, commanders, parse, seat_in};
use serde_json::json;

use super::start;
use super::vectors::VECTORS;
use crate::INFO;

const NORTH: &str = r#"{"note":"keep the top lane","intent":"hold","target":[500,240],
    "face":[900,240],"say":"north"}"#;
const HOLD: &str = r#"{"intent":"hold"}"#;
const HOLD_THERE: &str = r#"{"intent":"hold","target":[3,4]}"#;
const FALL_BACK: &str = r#"{"intent":"fall_back"}"#;
/// A case, the keys in which our order differs from the original's, and why.
const DIFFERENCES: [(&str, &str, &str); 10] = [
    ("two objects: first wins", NORTH, "the last order is meant"),
    ("first object has no order", NORTH, "an object that is no order is passed over"),
    ("first entry wins over own id", HOLD, "the entry that names this hero is meant"),
    ("key case matters", HOLD, "keys are read in any letter case"),
    ("null cogs hides bare order", HOLD, "the order stands beside cogs"),
    ("cogs is one order object", HOLD_THERE, "only the list is missing"),
    ("cogs is one order with an object target", HOLD_THERE, "the target is no order"),
    (r#"intent "fallback""#, FALL_BACK, "the letters are fall_back's"),
    (r#"intent "fall  back""#, FALL_BACK, "the letters are fall_back's"),
    (r#"target "500,240""#, r#"{"target":[500,240]}"#, "the point is plain"),
];
const DEFAULT_ORDER: &str =
    r#"{"note":"","intent":"intercept","target":[40,329],"face":null,"say":""}"#;

#[test]
#[ignore = "needs ../shared"]
fn replies_give_the_originals_orders_and_records_but_for_its_misreadings() {
    let mut differences = 0;
    for case in VECTORS.lines("orders.jsonl") {
        let (mut episode, seat) =
            (start(json!({ "startWaitTicks": 0 }), 1, &commanders()), seat_in(&case["seat"]));
        episode.advance();
        let order = episode.submit(seat, case["reply"].as_str().unwrap(), 0).map(|it| it.order);
        if let Some((name, changes, why)) = DIFFERENCES.iter().find(|it| case["case"] == it.0) {
            assert_ne!(order.as_ref().ok(), case.get("order"), "{name}");
            let layers = [parse(DEFAULT_ORDER), case["order"].clone(), parse(changes)];
            assert_eq!(order, Ok(layers.into_iter().flat_map(object).collect()), "{name}: {why}");
            differences += 1;
            continue;
        }
        assert_eq!(order.as_ref().ok(), case.get("order"), "{}", case["case"]);
        if let Some(record) = case["record"].as_str() {
            episode.step();
            let expected = (1, Record::Chat(seat, record.into()));
            assert!(
                TimedFile::read(INFO, episode.replay().unwrap()).records.contains(&expected),
                "{record}"
            );
        }
    }
    assert_eq!(differences, DIFFERENCES.len());
}
