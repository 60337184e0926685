//! Making an order of whatever a model replied.

use cogcade_engine::reply::{coordinates, quoted};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::{CityPolicy, MAX_RESERVE, MAX_SCOUTS, Order};

/// The last order, changed in the keys that a reply has.
pub fn read(reply: &Object, mut order: Order, repairs: &mut Repairs) -> Order {
    let mut repair = |key: &str, outcome: &str| {
        repairs.reject(format!("{key}: {} {outcome}", quoted(&reply[key])));
    };
    if let Some(value) = reply.get("intent") {
        match value.as_str().and_then(named) {
            Some(intent) => order.intent = intent,
            None => repair("intent", "is not an intent, so the last one stands"),
        }
    }
    if let Some(value) = reply.get("target") {
        order.target = point(value);
        if order.target.is_none() && !value.is_null() {
            repair("target", "is not [x, y], so there is no target");
        }
    }
    let counts =
        [("reserve", &mut order.reserve, MAX_RESERVE), ("scouts", &mut order.scouts, MAX_SCOUTS)];
    for (key, count, most) in counts {
        match reply.get(key).map(number) {
            None => {}
            Some(None) => repair(key, "is not a number, so the last one stands"),
            Some(Some(given)) => {
                *count = clamp(given, most);
                if given != i64::from(*count) {
                    repair(key, &format!("is outside 0 to {most}, so it is {count}"));
                }
            }
        }
    }
    if let Some(value) = reply.get("cities") {
        order.cities = value.as_str().and_then(named).unwrap_or_else(|| {
            repair("cities", "is not never, cheap or always, so it is cheap");
            CityPolicy::Cheap
        });
    }
    order.note = reply.get("note").and_then(Value::as_str).map(clean_note).unwrap_or_default();
    order
}

/// The variant of this name, whatever its case and padding.
pub fn named<T: for<'de> Deserialize<'de>>(name: &str) -> Option<T> {
    let exactly = |name: &str| {
        let name: StrDeserializer<NameError> = name.into_deserializer();
        T::deserialize(name).ok()
    };
    exactly(name).or_else(|| exactly(&name.trim().to_ascii_lowercase()))
}

pub fn clamp(count: i64, most: u32) -> u32 {
    count.clamp(0, most.into()) as u32
}

/// Each game reads numbers as its original does. This one takes an integer, a fraction cut towards
/// zero, or digits in a string.
fn number(value: &Value) -> Option<i64> {
    match value {
        Value::Number(number) => number.as_i64().or_else(|| {
            let fits = |fraction: &f64| fraction.abs() < i64::MAX as f64;
            number.as_f64().filter(fits).map(|fraction| fraction as i64)
        }),
        Value::String(text) => {
            let text = text.trim();
            let opens_with_digit = !text.trim_start_matches(['+', '-']).starts_with('_');
            text.replace('_', "").parse().ok().filter(|_| opens_with_digit)
        }
        _ => None,
    }
}

fn point(value: &Value) -> Option<[i64; 2]> {
    let [x, y] = coordinates(value);
    Some([number(x)?, number(y)?])
}

/// Each run of control characters becomes one space.
pub fn clean_note(note: &str) -> String {
    let pieces = note.split(|rune: char| rune.is_ascii_control()).filter(|piece| !piece.is_empty());
    text::cut(pieces.collect::<Vec<_>>().join(" ").trim(), NOTE_RUNES).to_owned()
}
