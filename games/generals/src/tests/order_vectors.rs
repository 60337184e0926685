//! Replies that the original game read, and where we read them otherwise.

use cogcade_engine::{Compatibility, Value, object, reply, to_value};
use cogcade_testkit::parse;
use serde_json::json;

use super::vectors::VECTORS;
use super::{RED, new_game};
use crate::order::Plan;

const STRAY: &str = "stray braces and quotes hide no order";
/// A case, the keys in which our plan differs from the original's, and why.
const DIFFERENCES: [(&str, &str, &str); 10] = [
    ("two objects", r#"{"intent":"defend"}"#, "the last order is meant"),
    ("first object is not JSON", r#"{"intent":"raid"}"#, STRAY),
    ("odd quote, then a stray brace", r#"{"intent":"raid"}"#, STRAY),
    ("object ends at byte 4097", r#"{"intent":"raid"}"#, "the whole reply is read"),
    ("wrapped object", r#"{"intent":"raid"}"#, "a wrapper is taken off"),
    ("key case", r#"{"intent":"raid","scouts":3}"#, "keys are read in any letter case"),
    ("fence inside the note", r#"{"note":"a```jsonb```c"}"#, "a string holds no fence"),
    ("target as text", r#"{"target":[5,6]}"#, "the point is plain"),
    ("target off the board", r#"{"target":[15,0]}"#, "an order holds the cell that is played"),
    ("loose numbers", r#"{"target":[0,9]}"#, "an order holds the cell that is played"),
];

/// The other cases with a repair that the original did not count, by its reason.
const UNCOUNTED: [(&str, &[&str]); 5] = [
    (
        "text stands around the order",
        &[
            "prose before",
            "prose after",
            "object in an array",
            "odd quote before the object",
            "quoted braces before the object",
            "stray close first",
            "object ends at byte 4096",
            "long tail ignored",
        ],
    ),
    ("it is not JSON", &["trailing commas", "comments", "raw newline in a string", "odd escapes"]),
    ("a key is dropped", &["duplicate key", "unknown keys"]),
    (
        "a value is not written as the schema has it",
        &[
            "value case and padding",
            "target object",
            "target too long",
            "target strings and floats",
            "floats truncate",
            "numeric strings",
            "underscore digits",
        ],
    ),
    (
        "some of the note is lost",
        &["note controls", "note not a string", "note cut at 160", "note cut leaves a space"],
    ),
];

#[test]
#[ignore = "needs ../shared"]
fn replies_are_read_alike_but_for_the_originals_misreadings() {
    let mut listed = 0;
    for case in VECTORS.lines("orders.jsonl") {
        let mut game = new_game(json!({}));
        if let Some(previous) = case["previous"].as_object() {
            let order = game.recorded_order(previous).unwrap();
            super::install(&mut game, RED, &order);
        }
        let (name, grid) = (case["case"].as_str().unwrap(), &game.world.board.grid);
        let difference = DIFFERENCES.iter().find(|it| it.0 == name);
        let Ok(reading) = reply::read(&game, RED, case["reply"].as_str().unwrap()) else {
            assert!(case["ok"] == false && difference.is_none(), "{name}");
            continue;
        };
        let (plan, counted) = (to_value(&reading.order), case["repairs"].as_u64().unwrap_or(0));
        assert_eq!(u64::from(reading.repairs.rejected_values), counted, "{name}");
        if let Some((_, changes, why)) = difference {
            let layers = [to_value(&Plan::FIRST.order(grid)), case["plan"].clone(), parse(changes)];
            assert_eq!(
                plan,
                layers.into_iter().flat_map(object).collect::<Value>(),
                "{name}: {why}"
            );
            assert_ne!(plan, case["plan"], "{name}");
            listed += 1;
            continue;
        }
        assert_eq!((&plan, &plan["target"]), (&case["plan"], &case["target_on_16x10"]), "{name}");
        let is_uncounted = UNCOUNTED.iter().any(|(_, names)| names.contains(&name));
        assert_eq!(reading.repairs.lines.len() as u64 > counted, is_uncounted, "{name}");
        listed += usize::from(is_uncounted);
    }
    assert_eq!(listed, DIFFERENCES.len() + UNCOUNTED.iter().map(|it| it.1.len()).sum::<usize>());
}
