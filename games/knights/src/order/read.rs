//! Making an order of whatever a model replied.

use cogcade_engine::reply::{coordinates, free_text, is_point, quoted, respell, same_letters};
use cogcade_engine::text::{self, NOTE_RUNES};
use cogcade_engine::{Object, Repairs, Value};

use super::{Intent, Order};
use crate::arena::on_map;
use crate::config::Alias;
use crate::geometry::{Point, point};
use crate::rules::roster::SHOUT_LENGTH;

const ORDER_KEYS: [&str; 4] = ["intent", "target", "face", "say"];
const COG_KEYS: [&str; 6] = ["id", "intent", "target", "face", "say", "note"];
/// A larger fraction is taken for nonsense rather than for the edge of the map.
pub const LARGEST_FRACTION: f64 = 1e9;

/// `gate` stands in for a target that is missing or unusable.
pub fn read(
    reply: &Object,
    hero: Alias,
    gate: Point,
    repairs: &mut Repairs,
) -> Result<Order, String> {
    let is_flat = ORDER_KEYS.iter().any(|&key| reply.contains_key(key));
    let Some(cogs) = reply.get("cogs") else {
        let no_order = "the reply has none of cogs, intent, target, face and say";
        return is_flat.then(|| read_keys(reply, gate, repairs)).ok_or(no_order.into());
    };
    let mut keys = match own_cog(cogs, hero, repairs) {
        Some(cog) => cog,
        None if is_flat => Object::new(),
        None => return Err(format!("cogs holds no order for {hero}")),
    };
    if keys.contains_key("note") {
        repairs.add("note: it belongs beside cogs, not inside");
    }
    for (key, value) in reply.iter().filter(|(key, _)| *key != "cogs") {
        if key != "note" {
            repairs.add(format!("{key}: it stands outside cogs"));
        }
        keys.entry(key).or_insert_with(|| value.clone());
    }
    Ok(read_keys(&keys, gate, repairs))
}

/// A record has one cog, with exact keys. The caller reads its note.
pub fn read_record(record: &Object, gate: Point) -> Option<Order> {
    Some(read_keys(record.get("cogs")?[0].as_object()?, gate, &mut Repairs::default()))
}

/// The entry of `cogs` that names this hero, or else one that names nobody, or else the only one.
fn own_cog(cogs: &Value, hero: Alias, repairs: &mut Repairs) -> Option<Object> {
    let decoded = cogs.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let has_order_key = |it: &str| ORDER_KEYS.iter().any(|key| same_letters(key, it));
    let entries: Vec<_> = match decoded.as_ref().unwrap_or(cogs) {
        Value::Array(list) => list.iter().filter_map(|it| Some((None, it.as_object()?))).collect(),
        Value::Object(cog) if cog.keys().any(|key| has_order_key(key)) => vec![(None, cog)],
        Value::Object(by_id) => {
            by_id.iter().filter_map(|(id, it)| Some((Some(id.as_str()), it.as_object()?))).collect()
        }
        _ => Vec::new(),
    };
    let named = entries.iter().map(|&(key, cog)| {
        let id = cog.iter().find(|(key, _)| same_letters(key, "id"));
        (id.and_then(|(_, id)| id.as_str()).or(key), cog)
    });
    let is_own = |id: &str| same_letters(id, hero.name());
    let (_, cog) = (named.clone().rfind(|(id, _)| id.is_some_and(is_own)))
        .or_else(|| named.clone().find(|(id, _)| id.is_none()))
        .or_else(|| named.clone().next().filter(|_| entries.len() == 1))?;
    if cogs.as_array().is_none_or(|list| list.len() != 1) {
        repairs.add(format!("cogs: it is not a list of one order, so {hero}'s was picked out"));
    }
    let cog = respell(cog, &COG_KEYS, repairs);
    if let Some(id) = cog.get("id").filter(|id| *id != hero.name()) {
        repairs.add(format!("id: {} was read as {hero}", quoted(id)));
    }
    Some(cog)
}

fn read_keys(keys: &Object, gate: Point, repairs: &mut Repairs) -> Order {
    let note = free_text(keys, "note", |it| text::one_line(it, NOTE_RUNES), repairs).into();
    let mut reader = Reader { keys, repairs };
    let intent = reader.intent();
    let target = reader.target(intent).unwrap_or(gate);
    let face = reader.point("face", "is unusable, so it was dropped");
    let say = free_text(keys, "say", |it| text::sayable(it, SHOUT_LENGTH), repairs).into();
    Order { note, intent, target, face, say }
}

struct Reader<'a> {
    keys: &'a Object,
    repairs: &'a mut Repairs,
}

impl Reader<'_> {
    fn repair(&mut self, key: &str, outcome: &str) {
        let given = self.keys.get(key).map_or("nothing".into(), quoted);
        self.repairs.add(format!("{key}: {given} {outcome}"));
    }

    fn intent(&mut self) -> Intent {
        let given = self.keys.get("intent").and_then(Value::as_str).unwrap_or_default();
        let intent = Intent::ALL.into_iter().find(|it| same_letters(it.name(), given));
        match intent.map(Intent::name) {
            None => self.repair("intent", "is no intent, so intercept is used"),
            Some(name) if name != given => self.repair("intent", &format!("was read as {name}")),
            Some(_) => {}
        }
        intent.unwrap_or(Intent::Intercept)
    }

    fn target(&mut self, intent: Intent) -> Option<Point> {
        const OUTCOME: &str = "is no point, so the gate is used";
        let is_needed = matches!(intent, Intent::Hold | Intent::Focus | Intent::FallBack);
        if is_needed && self.keys.get("target").is_none_or(Value::is_null) {
            self.repair("target", OUTCOME);
        }
        self.point("target", OUTCOME)
    }

    fn point(&mut self, key: &str, otherwise: &str) -> Option<Point> {
        let value = self.keys.get(key).filter(|value| !value.is_null())?;
        let [x, y] = coordinates(value);
        let at = coordinate(&x).zip(coordinate(&y)).map(|(x, y)| on_map(point(x, y)));
        match at {
            None => self.repair(key, otherwise),
            Some(Point { x, y }) if !is_point(value, [x.into(), y.into()]) => {
                self.repair(key, &format!("was read as [{x}, {y}]"));
            }
            Some(_) => {}
        }
        at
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
