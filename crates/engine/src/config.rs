//! Configs: what the runtime needs from one, and helpers for reading one.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::seat::BySeat;
use crate::{Object, Value};

/// The largest config, in bytes of JSON. A replay header has a 16-bit length.
pub const MAX_CONFIG_BYTES: usize = 48 * 1024;
/// The longest player name, in runes.
pub const NAME_RUNES: usize = 200;
/// The keys of a config that belong to the host.
pub const HOST_KEYS: [&str; 2] = ["tokens", "player_connect_timeout_seconds"];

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

    /// The resolved config of a replay header, as compact JSON.
    fn header(&self) -> String;
}

/// Where a config comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Live,
    Replay,
}

/// The settings that govern the host rather than the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosting {
    /// Empty for the provider's default.
    pub model: String,
    pub max_output_tokens: u32,
    pub first_attempt: Duration,
    pub retry: Duration,
    pub turn_budget: Duration,
    pub turn_spacing: Duration,
    pub wall_clock_budget: Duration,
    /// `None` waits for ever.
    pub lobby_timeout: Option<Duration>,
    pub pacing: Pacing,
}

impl Default for Hosting {
    fn default() -> Hosting {
        let seconds = Duration::from_secs;
        Hosting {
            model: String::new(),
            max_output_tokens: 700,
            first_attempt: seconds(9),
            retry: seconds(5),
            turn_budget: seconds(16),
            turn_spacing: seconds(4),
            wall_clock_budget: seconds(660),
            lobby_timeout: Some(seconds(120)),
            pacing: Pacing::WhenReady,
        }
    }
}

/// When a hosted episode takes its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    /// At the broadcast's rate.
    RealTime,
    /// As soon as every connected seat is ready, and at the broadcast's rate at the latest.
    WhenReady,
    /// Without waiting.
    FlatOut,
}

/// An entry of a config's `players`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Player {
    #[serde(default)]
    pub name: String,
}

/// A config as a game may see it and a replay may hold it: with no token anywhere.
pub(crate) fn without_host_keys(mut config: Object) -> Object {
    config.retain(|key, _| !HOST_KEYS.contains(&key.as_str()));
    let slots = config.get_mut("slots").and_then(Value::as_array_mut).into_iter().flatten();
    slots.filter_map(Value::as_object_mut).for_each(|slot| drop(slot.shift_remove("token")));
    config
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

/// Checks each integer of a config against the `minimum` and `maximum` that a schema gives its key.
pub fn within_schema(schema: &Value, json: &Object) -> Result<(), String> {
    json.iter().try_for_each(|(key, value)| {
        let bound = |name: &str| schema["properties"][key][name].as_number()?.as_i128();
        let least = bound("minimum").unwrap_or(i64::MIN.into());
        let most = bound("maximum").unwrap_or(i64::MAX.into());
        let value = value.as_number().and_then(serde_json::Number::as_i128);
        value.map_or(Ok(()), |value| within(key, value, least..=most))
    })
}

/// A duration from a count of milliseconds that may be negative.
pub fn millis(count: impl Into<i64>) -> Duration {
    Duration::from_millis(count.into().max(0).unsigned_abs())
}

/// The duration of a number of lobby ticks, which pass at 24 a second in every game.
pub fn lobby_ticks(count: impl Into<i64>) -> Duration {
    millis(count.into().saturating_mul(1000) / 24)
}

/// The JSON Schema of a type, with nothing behind references.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

/// Says that a name is unknown, and which known one is nearest.
pub fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let distance = |known: &&str| strsim::damerau_levenshtein(&lower, &known.to_lowercase());
    match known.min_by_key(distance) {
        Some(nearest) => format!("unknown {what} {name:?}; did you mean {nearest:?}?"),
        None => format!("unknown {what} {name:?}"),
    }
}
