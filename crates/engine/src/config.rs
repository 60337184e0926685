//! Reading and checking a game's config.

use std::fmt::Display;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hosting::Hosting;
use crate::seat::BySeat;
use crate::{Object, Value};

/// The largest config, in bytes of JSON.
pub(crate) const MAX_CONFIG_BYTES: usize = 48 * 1024;
/// The longest player name, in runes.
pub const NAME_RUNES: usize = 200;

/// A drawn seed has 53 bits: too many for a seat to search, and no more than JSON readers keep.
pub const LARGEST_DRAWN_SEED: i64 = (1 << 53) - 1;

/// A game's checked settings.
pub trait Config: Clone + Send + Sync + 'static {
    /// Keys that are read although [`Config::schema`] does not list them.
    const UNLISTED_KEYS: &'static [&'static str] = &[];

    /// The keys of a `game_config`, with their bounds, defaults and descriptions. The runtime owns
    /// `tokens` and `player_connect_timeout_seconds`: it adds them to the manifest, and a game never
    /// sees them.
    fn schema() -> Value;

    /// Applies defaults and checks every value, ignoring unknown keys. No accepted config may make
    /// the game panic, overflow or run without bound. The error names the key.
    fn resolve(json: &Object, origin: Origin) -> Result<Self, String>;

    fn seed(&self) -> i64;
    fn set_seed(&mut self, seed: i64);

    /// The names under which seats join a live episode.
    fn names(&self) -> BySeat<String>;

    fn hosting(&self) -> Hosting;

    /// The scores that statistics may count on. Where the true ceiling is far above real play this
    /// is a practical one, and a score beyond it is clipped.
    fn score_range(&self) -> RangeInclusive<f64>;

    /// The resolved config of a replay header, as compact JSON.
    fn header(&self) -> String;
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

/// The JSON Schema of a type, with nothing behind references.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<T>().to_value()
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
        let check = |config| within_schema(&schema, &crate::object(config));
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
