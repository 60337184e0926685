//! A whole config, checked: the game's own keys and the common ones.

use std::time::Duration;

use serde_json::{Value, json};

use crate::compatibility::Game;
use crate::config::{self, Common, MAX_CONFIG_BYTES, NAME_RUNES, Origin};
use crate::game::Limits;
use crate::hosting::{Hosting, without_host_keys};
use crate::json::{Object, object, to_json};
use crate::replay::MAX_HEADER_BYTES;
use crate::seat::BySeat;

pub(crate) struct Resolved<G: Game> {
    pub config: G::Config,
    pub common: Common,
    pub names: BySeat<String>,
    pub limits: Limits,
}

impl<G: Game> Resolved<G> {
    /// The keys of a `game_config`, with their bounds, defaults and descriptions.
    pub fn schema() -> Value {
        let (mut schema, mut properties) =
            (G::config_schema(), Common::properties(&G::INFO.timing));
        for (key, own) in object(schema["properties"].take()) {
            match properties.get_mut(&key).and_then(Value::as_object_mut) {
                Some(common) => common.extend(object(own)),
                None => _ = properties.insert(key, own),
            }
        }
        schema["properties"] = properties.into();
        schema
    }

    /// A config that is to be played, which is held to more than one that has been.
    pub fn live(json: &Object) -> Result<Self, String> {
        if to_json(json).len() > MAX_CONFIG_BYTES {
            return Err(format!("the config is over the limit of {} KiB", MAX_CONFIG_BYTES / 1024));
        }
        let json = without_host_keys(json.clone());
        config::within_schema(
            &json!({ "properties": Common::properties(&G::INFO.timing) }),
            &json,
        )?;
        let resolved = Resolved::read(&json, Origin::Live)?;
        if resolved.names.values().any(|name| name.chars().count() > NAME_RUNES) {
            return Err(format!("a name in players is over the limit of {NAME_RUNES} characters"));
        }
        // Defaults can make a header far longer than its config. No seed has more digits than this.
        let header_bytes = resolved.header(i64::MIN).len();
        if header_bytes > MAX_HEADER_BYTES {
            return Err(format!(
                "with its defaults the config takes {header_bytes} bytes, and a replay's header \
                 holds {MAX_HEADER_BYTES}; shorten its lists and names"
            ));
        }
        Ok(resolved)
    }

    /// The config in a replay's header.
    pub fn recorded(json: &Object) -> Result<Self, String> {
        Resolved::read(json, Origin::Replay)
            .map_err(|why| format!("the replay's config is unusable: {why}"))
    }

    fn read(json: &Object, origin: Origin) -> Result<Self, String> {
        let common = Common::read(json, &G::INFO.timing)?;
        let config = G::read_config(json, &common, origin)?;
        Ok(Resolved {
            names: G::names(&common, origin),
            limits: G::limits(&config),
            config,
            common,
        })
    }

    pub fn version(&self) -> u32 {
        G::version(&self.config)
    }

    pub fn header(&self, seed: i64) -> String {
        G::header(&self.config, &Common { seed, ..self.common.clone() })
    }

    pub fn hosting(&self) -> Hosting {
        let mut hosting = Hosting::new(&self.common.model, &self.common.timing);
        hosting.wording = self.common.wording;
        let is_unspaced = G::INFO.original.as_ref().is_some_and(|it| !it.seats.are_spaced);
        if is_unspaced && !self.common.gives_spacing {
            hosting.own_call_spacing = Duration::ZERO;
        }
        G::adjust_hosting(&mut hosting);
        hosting
    }
}
