//! Tests of the whole game. They sit inside the crate because many look beneath the fog.

pub mod vectors;

use cogcade_engine::config::{Config as _, Origin};
use cogcade_engine::{BySeat, Entrant, Entry, Episode, Options, Value, entry, object};

use crate::{Config, Generals, INFO};

const GAME: Entry = entry::<Generals>();

fn config(json: Value) -> Config {
    Config::resolve(&object(json), Origin::Live).unwrap()
}

fn variant(id: &str) -> Value {
    serde_json::from_str(INFO.variant(Some(id)).unwrap().config).unwrap()
}

/// A finished episode between baselines.
fn play(config: &Value, seed: i64, names: [&str; 4], options: Options) -> Box<dyn Episode> {
    let entrants = BySeat(names.map(|name| Entrant::scripted(&INFO, INFO.baseline(name).unwrap())));
    let mut episode =
        GAME.configure(&object(config.clone())).unwrap().start(seed, &entrants, options);
    episode.advance();
    episode
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
