//! Making an order of whatever a model replied.

use cogcade_engine::reply::{coordinates, free_text, is_point, quoted};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value, to_json};
use serde::de::value::{Error as NameError, StrDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::{CityPolicy, MAX_RESERVE, MAX_SCOUTS, Order};
use crate::board::Grid;

/// The last order, changed in the keys that a reply has. A value is rejected, rather than just
/// repaired, where the original game counts it in `directivesRejected`.
pub fn read(reply: &Object, mut order: Order, grid: &Grid, repairs: &mut Repairs) -> Order {
    let mut reader = Reader { reply, repairs };
    if reply.contains_key("intent") {
        let intent = reader.word("intent", "is not an intent, so the last one stands");
        order.intent = intent.unwrap_or(order.intent);
    }
    if reply.contains_key("target") {
        order.target = reader.target(grid);
    }
    order.reserve = reader.count("reserve", MAX_RESERVE).unwrap_or(order.reserve);
    order.scouts = reader.count("scouts", MAX_SCOUTS).unwrap_or(order.scouts);
    if reply.contains_key("cities") {
        let cities = reader.word("cities", "is not never, cheap or always, so it is cheap");
        order.cities = cities.unwrap_or(CityPolicy::Cheap);
    }
    order.note = free_text(reply, "note", clean_note, repairs);
    order
}

struct Reader<'a> {
    reply: &'a Object,
    repairs: &'a mut Repairs,
}

impl Reader<'_> {
    fn line(&self, key: &str, outcome: &str) -> String {
        format!("{key}: {} {outcome}", quoted(&self.reply[key]))
    }

    fn reject(&mut self, key: &str, outcome: &str) {
        self.repairs.reject(self.line(key, outcome));
    }

    fn interpret(&mut self, key: &str, meaning: impl Serialize) {
        self.repairs.add(self.line(key, &format!("was read as {}", to_json(&meaning))));
    }

    fn word<T: DeserializeOwned + Serialize>(&mut self, key: &str, otherwise: &str) -> Option<T> {
        let value = &self.reply[key];
        let word = value.as_str().and_then(named);
        match &word {
            None => self.reject(key, otherwise),
            Some(word) if T::deserialize(value).is_err() => self.interpret(key, word),
            Some(_) => {}
        }
        word
    }

    fn count(&mut self, key: &str, most: u32) -> Option<u32> {
        let value = self.reply.get(key)?;
        let Some(given) = number(value) else {
            self.reject(key, "is not a number, so the last one stands");
            return None;
        };
        let count = clamp(given, most);
        if given != i64::from(count) {
            self.reject(key, &format!("is outside 0 to {most}, so it is {count}"));
        } else if value.as_f64() != Some(count.into()) {
            self.interpret(key, count);
        }
        Some(count)
    }

    fn target(&mut self, grid: &Grid) -> Option<[i64; 2]> {
        let value = self.reply.get("target").filter(|value| !value.is_null())?;
        let Some(given) = point(value) else {
            self.reject("target", "is not [x, y], so there is no target");
            return None;
        };
        let target = grid.point(grid.clamp(given)).map(|units| units as i64);
        if value.is_string() {
            self.reject("target", &format!("is text, and was read as {target:?}"));
        } else if target != given {
            self.repairs
                .add(self.line("target", &format!("is off the board, so it is {target:?}")));
        } else if !is_point(value, target.map(|units| units as f64)) {
            self.interpret("target", target);
        }
        Some(target)
    }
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
    Some([number(&x)?, number(&y)?])
}

/// Each run of control characters becomes one space.
pub fn clean_note(note: &str) -> String {
    let pieces = note.split(|rune: char| rune.is_ascii_control()).filter(|piece| !piece.is_empty());
    text::cut(pieces.collect::<Vec<_>>().join(" ").trim(), NOTE_RUNES).to_owned()
}
