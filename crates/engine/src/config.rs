//! Reading and checking a game's config.

use std::fmt::Display;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hosting::Timing;
use crate::json::{Object, object, to_value};
use crate::wording::{PromptVariant, Wording};

/// The largest config, in bytes of JSON.
pub(crate) const MAX_CONFIG_BYTES: usize = 48 * 1024;
/// The longest player name, in runes.
pub const NAME_RUNES: usize = 200;

/// A drawn seed has 53 bits: too many for a seat to search, and no more than JSON readers keep.
pub const LARGEST_DRAWN_SEED: i64 = (1 << 53) - 1;

/// A game's own keys of a config, as a plain type.
///
/// Give every field a default with `#[serde(default)]`, a doc comment, and bounds with
/// `#[schemars(range(..))]`. They make the manifest's schema, and the bounds are enforced. No
/// accepted config may make the game panic, overflow or run without bound.
pub trait Settings: Serialize + DeserializeOwned + JsonSchema {
    /// Checks what no single key's bounds can. The error names the keys.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// The keys of a config that every game has.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Common {
    /// Decides all that is left to chance. Without it, one is drawn.
    pub seed: i64,
    /// The players' names, by seat.
    pub players: Vec<Player>,
    /// The model for prompt seats; empty for the provider's default.
    pub model: String,
    #[serde(skip)]
    pub timing: Timing,
    /// The config itself gives `turnSpacingMs`.
    #[serde(skip)]
    pub gives_spacing: bool,
    #[serde(skip)]
    pub wording: Wording,
}

impl Common {
    /// `usual` is the game's timing where the config gives none.
    pub fn read(json: &Object, usual: &Timing) -> Result<Common, String> {
        let mut timing = object(to_value(usual));
        for (key, value) in &mut timing {
            json.get(key).into_iter().for_each(|given| value.clone_from(given));
        }
        let wording: Wording = parse(json)?;
        if wording.prompt_variant == PromptVariant::Mixed && !json.contains_key("promptSeed") {
            return Err("a promptVariant of mixed needs a promptSeed".into());
        }
        let gives_spacing = json.contains_key("turnSpacingMs");
        Ok(Common { timing: parse(&timing)?, gives_spacing, wording, ..parse(json)? })
    }

    /// The schema of each key. The seed has no default, since a missing one is drawn.
    pub(crate) fn properties(usual: &Timing) -> Object {
        let mut properties = object(schema_of::<Common>()["properties"].take());
        for schema in properties.values_mut().filter_map(Value::as_object_mut) {
            schema.shift_remove("default");
        }
        properties.extend(object(schema_of::<Timing>()["properties"].take()));
        for (key, value) in object(to_value(usual)) {
            properties[&key]["default"] = value;
        }
        properties.extend(object(schema_of::<Wording>()["properties"].take()));
        properties
    }

    /// The keys that a replay's header holds.
    pub fn to_object(&self) -> Object {
        [to_value(self), to_value(&self.timing)].into_iter().flat_map(object).collect()
    }
}

/// Where a config comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Live,
    Replay,
}

/// An entry of a config's `players`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Player {
    #[serde(default)]
    pub name: String,
}

/// Deserialises a config. The error names the key that is wrong.
pub fn parse<T: DeserializeOwned>(json: &Object) -> Result<T, String> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let error = error.to_string();
        match error.rsplit_once("expected ") {
            Some((what, "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64")) => {
                format!("{what}expected a whole number within its range")
            }
            _ => error,
        }
    })
}

/// Checks a value against its bounds.
pub fn within<T>(key: &str, value: T, bounds: RangeInclusive<T>) -> Result<(), String>
where
    T: PartialOrd + Display,
{
    if bounds.contains(&value) {
        return Ok(());
    }
    Err(format!("{key} must be from {} to {}, not {value}", bounds.start(), bounds.end()))
}

/// Checks a config against the `minimum`, `maximum`, `multipleOf` and `maxItems` that a schema gives
/// its keys. A value of the wrong type is left for [`parse`] to refuse.
pub fn within_schema(schema: &Value, json: &Object) -> Result<(), String> {
    json.iter().try_for_each(|(key, value)| {
        let limit = |name: &str| integer(&schema["properties"][key][name]);
        if let Some((items, most)) = value.as_array().zip(limit("maxItems"))
            && items.len() as i128 > most
        {
            return Err(format!("{key} must have at most {most} entries, not {}", items.len()));
        }
        let Some(value) = integer(value) else { return Ok(()) };
        let (least, most) = (limit("minimum"), limit("maximum"));
        if let Some((least, most)) = least.zip(most) {
            within(key, value, least..=most)?;
        }
        let demand = match (least, most, limit("multipleOf")) {
            (Some(least), ..) if value < least => format!("at least {least}"),
            (_, Some(most), _) if value > most => format!("at most {most}"),
            (.., Some(step)) if value % step != 0 => format!("a multiple of {step}"),
            _ => return Ok(()),
        };
        Err(format!("{key} must be {demand}, not {value}"))
    })
}

fn integer(value: &Value) -> Option<i128> {
    value.as_number()?.as_i128()
}

/// The bounds that a game puts on one of the common keys, as an entry of its schema.
pub fn bounded(key: &str, bounds: RangeInclusive<i64>) -> (String, Value) {
    (key.into(), serde_json::json!({ "minimum": bounds.start(), "maximum": bounds.end() }))
}

/// The JSON Schema of a type, with nothing behind references.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

/// An object that keeps these keys in this order, whatever the order in which they are filled in.
pub fn keys_in_order(keys: &[&str]) -> Object {
    keys.iter().map(|&key| (key.to_owned(), Value::Null)).collect()
}

/// Says that a name is unknown, and which was meant if one is near, or else which there are.
pub fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.5;
    const MOST_LISTED: usize = 12;
    let (lower, known) = (name.to_lowercase(), known.collect::<Vec<_>>());
    let likeness = |it: &str| strsim::normalized_damerau_levenshtein(&lower, &it.to_lowercase());
    let nearest = known.iter().min_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    let hint = match nearest.filter(|it| likeness(it) >= LEAST_LIKENESS) {
        Some(nearest) => format!("; did you mean {nearest:?}?"),
        None if known.len() <= MOST_LISTED => format!("; give one of {}", known.join(", ")),
        None => String::new(),
    };
    format!("unknown {what} {name:?}{hint}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_near_name_is_suggested() {
        let said = |name| unknown_name("colour", name, ["red", "green"].into_iter());
        assert!(said("Gren").ends_with(r#"did you mean "green"?"#));
        assert!(said("mauve").ends_with("give one of red, green"));
    }

    #[test]
    fn an_error_states_only_the_limits_that_the_schema_has() {
        let schema = json!({ "properties": {
            "low": { "minimum": 1 }, "high": { "maximum": 9 }, "list": { "maxItems": 1 },
            "even": { "minimum": 2, "maximum": 8, "multipleOf": 2 },
        }});
        let check = |config| within_schema(&schema, &object(config));
        for (config, error) in [
            (json!({ "low": 0 }), "low must be at least 1, not 0"),
            (json!({ "high": 10 }), "high must be at most 9, not 10"),
            (json!({ "even": 10 }), "even must be from 2 to 8, not 10"),
            (json!({ "even": 3 }), "even must be a multiple of 2, not 3"),
            (json!({ "list": [0, 0] }), "list must have at most 1 entries, not 2"),
        ] {
            assert_eq!(check(config).unwrap_err(), error);
        }
        assert_eq!(check(json!({ "low": 1, "high": 9, "even": 8, "list": [0] })), Ok(()));
    }
}
