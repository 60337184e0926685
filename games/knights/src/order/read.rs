//! Making an order of whatever a model replied.

use cogcade_engine::reply::{coordinates, quoted};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value};
use serde::Deserialize;

use super::{Intent, Order};
use crate::arena::on_map;
use crate::geometry::{Point, point};
use crate::rules::roll::SHOUT_LENGTH;

const ORDER_KEYS: [&str; 4] = ["intent", "target", "face", "say"];
/// A larger fraction is taken for nonsense rather than for the edge of the map.
const LARGEST_FRACTION: f64 = 1e9;

/// `gate` stands in for a target that is missing or unusable.
pub fn read(reply: &Object, gate: Point, repairs: &mut Repairs) -> Result<Order, String> {
    let mut reader = Reader { entry: find_entry(reply)?, repairs };
    let note = text::one_line(text_of(reply, "note"), NOTE_RUNES);
    if text_of(reply, "note").trim().len() > note.len() {
        reader.repairs.add(format!("note was cut to {NOTE_RUNES} characters"));
    }
    let intent = reader.intent();
    Ok(Order {
        note: note.into(),
        intent,
        target: reader.target(intent).unwrap_or(gate),
        face: reader.point("face", "it is dropped"),
        say: reader.say().into(),
    })
}

pub fn read_record(record: &Object, gate: Point) -> Option<Order> {
    read(record, gate, &mut Repairs::default()).ok()
}

/// The first of `cogs`, whichever hero it names, or else the reply itself.
fn find_entry(reply: &Object) -> Result<&Object, &'static str> {
    let entry = match reply.get("cogs") {
        Some(Value::Array(cogs)) => cogs.iter().find_map(Value::as_object),
        Some(Value::Object(cogs)) => cogs.values().find_map(Value::as_object),
        Some(_) => None,
        None if ORDER_KEYS.iter().any(|&key| reply.contains_key(key)) => Some(reply),
        None => return Err("the reply has none of cogs, intent, target, face and say"),
    };
    entry.ok_or("cogs holds no order")
}

fn text_of<'a>(object: &'a Object, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}

struct Reader<'a> {
    entry: &'a Object,
    repairs: &'a mut Repairs,
}

impl Reader<'_> {
    fn repair(&mut self, key: &str, remedy: &str) {
        let given = self
            .entry
            .get(key)
            .map_or("is missing".into(), |value| format!("{} is unusable", quoted(value)));
        self.repairs.add(format!("{key} {given}; {remedy}"));
    }

    fn intent(&mut self) -> Intent {
        let name =
            text_of(self.entry, "intent").trim().to_ascii_lowercase().replace(['-', ' '], "_");
        Intent::deserialize(Value::String(name)).unwrap_or_else(|_| {
            self.repair("intent", "intercept is used");
            Intent::Intercept
        })
    }

    fn target(&mut self, intent: Intent) -> Option<Point> {
        const REMEDY: &str = "the gate is used";
        let is_needed = matches!(intent, Intent::Hold | Intent::Focus | Intent::FallBack);
        if is_needed && self.entry.get("target").is_none_or(Value::is_null) {
            self.repair("target", REMEDY);
        }
        self.point("target", REMEDY)
    }

    fn point(&mut self, key: &str, otherwise: &str) -> Option<Point> {
        let value = self.entry.get(key).filter(|value| !value.is_null())?;
        let [x, y] = coordinates(value);
        let given = coordinate(x).zip(coordinate(y)).map(|(x, y)| point(x, y));
        match given {
            None => self.repair(key, otherwise),
            Some(at) if on_map(at) != at => self.repair(key, "the map's nearest point is used"),
            Some(_) => {}
        }
        given.map(on_map)
    }

    fn say(&mut self) -> String {
        let given = text_of(self.entry, "say");
        let say = text::sayable(given, SHOUT_LENGTH);
        if say != given.trim() {
            self.repair("say", &format!("{say:?} is shouted"));
        }
        say
    }
}

/// Each game reads numbers as its original does. This one takes a fraction in a string too.
fn coordinate(value: &Value) -> Option<i32> {
    let number = match value {
        Value::Number(whole) if !whole.is_f64() => return whole.as_f64().map(|it| it as i32),
        Value::Number(fraction) => fraction.as_f64()?,
        Value::String(text) => text.trim().parse().ok()?,
        _ => return None,
    };
    (number.abs() <= LARGEST_FRACTION).then_some(number as i32)
}
