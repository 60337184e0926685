//! The replies that a league takes when it repairs nothing.

use cogcade_engine::reply::quoted;
use cogcade_engine::{Object, Value};

use super::Intent;
use super::read::LARGEST_FRACTION;
use crate::config::Alias;

const POINT: &str = "two numbers, [x, y]";

pub fn check(reply: &Object, hero: Alias) -> Result<(), String> {
    let cog = match reply.get("cogs").and_then(Value::as_array).map(Vec::as_slice) {
        Some([Value::Object(cog)]) => cog,
        _ => return Err("cogs must be a list of exactly one object".into()),
    };
    only(reply, &["cogs", "note"])?;
    only(cog, &["id", "intent", "target", "face", "say"])?;
    let is_intent = |value: &Value| Intent::ALL.iter().any(|it| value == it.name());
    demand(cog, "id", hero.name(), |id| id == hero.name())?;
    demand(cog, "intent", "intercept, hold, screen, focus, fall_back or regroup", is_intent)?;
    demand(cog, "target", POINT, is_point)?;
    demand(cog, "face", POINT, |face| face.is_null() || is_point(face))?;
    demand(cog, "say", "a string", |say| say.is_null() || say.is_string())?;
    demand(reply, "note", "a string", |note| note.is_null() || note.is_string())
}

fn only(object: &Object, keys: &[&str]) -> Result<(), String> {
    let unknown = object.keys().find(|key| !keys.contains(&key.as_str()));
    unknown
        .map_or(Ok(()), |key| Err(format!("the key {} is unknown", quoted(&key.as_str().into()))))
}

/// A key that is left out counts as null.
fn demand(
    object: &Object,
    key: &str,
    what: &str,
    is_met: impl Fn(&Value) -> bool,
) -> Result<(), String> {
    match object.get(key) {
        value if is_met(value.unwrap_or(&Value::Null)) => Ok(()),
        Some(value) => Err(format!("{key} must be {what}, not {}", quoted(value))),
        None => Err(format!("{key} is missing")),
    }
}

fn is_point(value: &Value) -> bool {
    let is_coordinate =
        |it: &Value| it.is_i64() || it.as_f64().is_some_and(|it| it.abs() <= LARGEST_FRACTION);
    value.as_array().is_some_and(|parts| parts.len() == 2 && parts.iter().all(is_coordinate))
}
