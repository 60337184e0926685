//! A game with its type erased. The choice of game is made here once, and never on a tick.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::config::{self, Config, MAX_CONFIG_BYTES, NAME_RUNES, Origin};
use crate::episode::{Episode, Live, Options};
use crate::game::Game;
use crate::hosting::{self, Hosting};
use crate::info::Info;
use crate::ledger::Entrant;
use crate::playback::{self, Playback, Verdict};
use crate::replay::{MAX_HEADER_BYTES, Replay};
use crate::seat::BySeat;
use crate::spaces::Spaces;
use crate::{Object, Value, to_json, to_value};

pub type Entry = &'static dyn AnyGame;

/// The entry for a game, to put in a catalogue.
pub const fn entry<G: Game>() -> Entry {
    &Erased::<G>(PhantomData)
}

pub trait AnyGame: Send + Sync {
    fn info(&self) -> &'static Info;
    fn config_schema(&self) -> Value;
    fn results_schema(&self) -> Value;
    fn order_schema(&self) -> Value;

    /// A message for each key of a config that the game does not read.
    fn unknown_keys(&self, config: &Object) -> Vec<String>;

    /// Checks a whole config. Unknown keys are ignored.
    #[cfg(not(target_family = "wasm"))]
    fn configure(&self, config: &Object) -> Result<Arc<dyn Setup>, String>;

    /// Re-simulates a replay as fast as it can. An error means that the file is unusable.
    fn verify(&self, replay: &[u8]) -> Result<Verdict, String>;
    fn open(&self, replay: &[u8]) -> Result<Box<dyn Playback>, String>;

    fn view_features(&self, view: &Value) -> Result<Vec<f32>, String>;
    /// The order for an action that has been checked against the game's heads.
    fn action_order(&self, action: &[u32]) -> Value;
    /// An accepted or a baseline's order, as a strict league takes it from the seat with this view.
    fn strict_form(&self, order: Value, view: &Value) -> Value;

    /// A variant's config with some keys replaced. An unknown key is an error.
    fn variant_config(&self, variant: Option<&str>, changes: &Object) -> Result<Object, String> {
        if let Some(unknown) = self.unknown_keys(changes).into_iter().next() {
            return Err(unknown);
        }
        let mut config: Object = serde_json::from_str(self.info().variant(variant)?.config)
            .expect("a variant's config is a JSON object");
        config.extend(changes.clone());
        Ok(config)
    }
}

/// A checked config, from which any number of episodes can start.
pub trait Setup: Send + Sync {
    fn game(&self) -> Entry;
    fn hosting(&self) -> Hosting;
    /// See [`Config::score_range`].
    fn score_range(&self) -> RangeInclusive<f64>;
    fn spaces(&self) -> Spaces;
    /// Every setting, defaults included, as a replay of this seed would record them.
    fn resolved(&self, seed: i64) -> String;
    fn start(&self, seed: i64, entrants: &BySeat<Entrant>, options: Options) -> Box<dyn Episode>;
}

struct Erased<G>(PhantomData<G>);

impl<G: Game> AnyGame for Erased<G> {
    fn info(&self) -> &'static Info {
        G::INFO
    }

    fn config_schema(&self) -> Value {
        let mut schema = G::Config::schema();
        // A config without a seed has one drawn, whatever the type's default is.
        if let Some(Value::Object(seed)) = schema.pointer_mut("/properties/seed") {
            seed.shift_remove("default");
        }
        schema
    }

    fn results_schema(&self) -> Value {
        let mut schema = config::schema_of::<G::Results>();
        schema["additionalProperties"] = false.into();
        schema
    }

    fn order_schema(&self) -> Value {
        config::schema_of::<G::Order>()
    }

    fn unknown_keys(&self, config: &Object) -> Vec<String> {
        if config.is_empty() {
            return Vec::new();
        }
        let listed = crate::object(G::Config::schema()["properties"].take());
        let known =
            || listed.keys().map(String::as_str).chain(G::Config::UNLISTED_KEYS.iter().copied());
        let unknown = config.keys().filter(|key| !hosting::HOST_KEYS.contains(&key.as_str()));
        let unknown = unknown.filter(|key| !known().any(|it| it == *key));
        unknown
            .map(|key| config::unknown_name("config key", crate::text::cut(key, 64), known()))
            .collect()
    }

    #[cfg(not(target_family = "wasm"))]
    fn configure(&self, config: &Object) -> Result<Arc<dyn Setup>, String> {
        if to_json(config).len() > MAX_CONFIG_BYTES {
            return Err(format!("the config is over the limit of {} KiB", MAX_CONFIG_BYTES / 1024));
        }
        let config = G::Config::resolve(&hosting::without_host_keys(config.clone()), Origin::Live)?;
        if config.names().values().any(|name| name.chars().count() > NAME_RUNES) {
            return Err(format!("a name in players is over the limit of {NAME_RUNES} characters"));
        }
        config.hosting().check_attempts()?;
        let setup = Configured::<G>(config);
        // Defaults can make a header far longer than its config. No seed has more digits than this.
        let header_bytes = setup.resolved(i64::MIN).len();
        if header_bytes > MAX_HEADER_BYTES {
            return Err(format!(
                "with its defaults the config takes {header_bytes} bytes, and a replay's header \
                 holds {MAX_HEADER_BYTES}; shorten its lists and names"
            ));
        }
        Ok(Arc::new(setup))
    }

    fn verify(&self, replay: &[u8]) -> Result<Verdict, String> {
        playback::verify::<G>(&Replay::read(G::INFO, replay)?)
    }

    fn open(&self, replay: &[u8]) -> Result<Box<dyn Playback>, String> {
        playback::open::<G>(Replay::read(G::INFO, replay)?)
    }

    fn view_features(&self, view: &Value) -> Result<Vec<f32>, String> {
        G::view_features(view)
    }

    fn action_order(&self, action: &[u32]) -> Value {
        to_value(&G::action_order(action))
    }

    fn strict_form(&self, order: Value, view: &Value) -> Value {
        G::strict_form(order, view)
    }
}

pub(crate) struct Configured<G: Game>(pub G::Config);

impl<G: Game> Configured<G> {
    fn seeded(&self, seed: i64) -> G::Config {
        let mut config = self.0.clone();
        config.set_seed(seed);
        config
    }
}

impl<G: Game> Setup for Configured<G> {
    fn game(&self) -> Entry {
        entry::<G>()
    }

    fn hosting(&self) -> Hosting {
        self.0.hosting()
    }

    fn score_range(&self) -> RangeInclusive<f64> {
        self.0.score_range()
    }

    fn spaces(&self) -> Spaces {
        G::spaces(&self.0)
    }

    fn resolved(&self, seed: i64) -> String {
        self.seeded(seed).header()
    }

    fn start(&self, seed: i64, entrants: &BySeat<Entrant>, options: Options) -> Box<dyn Episode> {
        Box::new(Live::<G>::start(&self.seeded(seed), entrants, options))
    }
}
