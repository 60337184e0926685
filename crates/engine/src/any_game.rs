//! A game with its type erased. The choice of game is made here once, and never on a tick.

use std::sync::Arc;

use serde_json::Value;

use crate::compatibility::Game;
use crate::config;
use crate::episode::{Episode, Live, Options};
use crate::game::{Learning, Limits};
use crate::hosting::{HOST_KEYS, Hosting};
use crate::info::Info;
use crate::json::{Object, object, to_value};
use crate::ledger::Entrant;
use crate::playback::{self, Playback};
use crate::replay::Replay;
use crate::reply;
use crate::resolved::Resolved;
use crate::seat::{BySeat, Seat};
use crate::spaces::{Layout, Spaces};
use crate::state::GameState;
use crate::verify::{Verdict, verify};

/// A game as a value, to put in a [`crate::Catalog`].
#[derive(Clone, Copy)]
pub struct AnyGame {
    info: &'static Info,
    verify: fn(&Replay) -> Result<Verdict, String>,
    open: fn(Replay) -> Result<Box<dyn Playback>, String>,
    #[cfg(feature = "live")]
    live: &'static LiveFunctions,
}

/// All that leads to live play. A build that leaves out the reference leaves out the code.
struct LiveFunctions {
    unlisted_keys: &'static [&'static str],
    config_schema: fn() -> Value,
    results_schema: fn() -> Value,
    order_schema: fn() -> Value,
    configure: fn(&Object) -> Result<Arc<dyn Setup>, String>,
    configure_recorded: fn(&Object) -> Result<Arc<dyn Setup>, String>,
    baseline_order: fn(usize, &Value) -> Result<Value, String>,
    strict_form: fn(Value, &Value) -> Value,
    read_from_view: fn(&Value, &str, &str) -> Result<Value, String>,
    trim_for_prompt: fn(&mut Value),
    settings_in_view: fn(Seat, &Value) -> Object,
    view_features: fn(Layout, &Value) -> Result<Vec<f32>, String>,
    action_order: fn(&[u32]) -> Result<Value, String>,
    seat_order: SeatOrder,
}

type SeatOrder = fn(Layout, &[u32], Option<&Value>) -> Result<Value, String>;

impl LiveFunctions {
    const fn of<G: Game>() -> LiveFunctions {
        LiveFunctions {
            unlisted_keys: G::UNLISTED_KEYS,
            config_schema: Resolved::<G>::schema,
            results_schema: G::results_schema,
            order_schema: config::schema_of::<G::Order>,
            configure: |json| Ok(Arc::new(Arc::new(Resolved::<G>::live(json)?))),
            configure_recorded: |json| Ok(Arc::new(Arc::new(Resolved::<G>::recorded(json)?))),
            baseline_order: |baseline, view| {
                Ok(to_value(&G::baseline(baseline, &read_view::<G>(view)?)))
            },
            strict_form: G::strict_form,
            read_from_view: |view, briefing, text| {
                reply::read_from_view::<G>(view, briefing, text).map(|order| to_value(&order))
            },
            trim_for_prompt: |view| G::FROM_VIEW.map_or((), |it| (it.trim_for_prompt)(view)),
            settings_in_view: |seat, view| {
                G::FROM_VIEW.map(|it| (it.settings)(seat, view)).unwrap_or_default()
            },
            view_features: |layout, view| {
                Ok((learning::<G>(layout)?.view_features)(&read_view::<G>(view)?))
            },
            action_order: |action| {
                Ok(to_value(&(learning::<G>(Layout::LATEST)?.action_order)(action)))
            },
            seat_order: seat_order::<G>,
        }
    }
}

fn read_view<G: Game>(json: &Value) -> Result<G::View, String> {
    let view = serde_path_to_error::deserialize(json).map_err(|error| error.to_string());
    let checked = view.and_then(|view| G::check_view(&view).map(|()| view));
    checked.map_err(|why| format!("not a view: {why}"))
}

fn learning<G: Game>(layout: Layout) -> Result<&'static Learning<G>, String> {
    Learning::of(layout).ok_or_else(|| format!("{} has no features or actions", G::INFO.short_name))
}

fn seat_order<G: Game>(
    layout: Layout,
    action: &[u32],
    view: Option<&Value>,
) -> Result<Value, String> {
    let learning = learning::<G>(layout)?;
    let order = (learning.action_order)(action);
    let Some(orient) = learning.orient else { return Ok(to_value(&order)) };
    let view = view.ok_or_else(|| {
        format!(
            "an action of {} is in the seat's own frame, so its order needs the seat's view; \
             for a policy that was trained with cogcade 0.1.0, ask for layout 1",
            G::INFO.short_name
        )
    })?;
    Ok(to_value(&orient(&read_view::<G>(view)?, order)))
}

impl AnyGame {
    pub const fn of<G: Game>() -> AnyGame {
        AnyGame {
            info: G::INFO,
            verify: verify::<G>,
            open: playback::open::<G>,
            #[cfg(feature = "live")]
            live: const { &LiveFunctions::of::<G>() },
        }
    }

    pub fn info(self) -> &'static Info {
        self.info
    }

    /// Re-simulates a replay as fast as it can. An error means that the file is unusable.
    pub fn verify(self, replay: &[u8]) -> Result<Verdict, String> {
        (self.verify)(&Replay::read(self.info, replay)?)
    }

    pub fn open(self, replay: &[u8]) -> Result<Box<dyn Playback>, String> {
        (self.open)(Replay::read(self.info, replay)?)
    }
}

#[cfg(feature = "live")]
impl AnyGame {
    /// The keys of a `game_config`, but for `tokens` and `player_connect_timeout_seconds`, which are
    /// the server's.
    pub fn config_schema(self) -> Value {
        (self.live.config_schema)()
    }

    pub fn results_schema(self) -> Value {
        let mut schema = (self.live.results_schema)();
        schema["additionalProperties"] = false.into();
        schema
    }

    pub fn order_schema(self) -> Value {
        (self.live.order_schema)()
    }

    /// A message for each key of a config that the game does not read.
    pub fn unknown_keys(self, config: &Object) -> Vec<String> {
        if config.is_empty() {
            return Vec::new();
        }
        let listed = object(self.config_schema()["properties"].take());
        let known =
            || listed.keys().map(String::as_str).chain(self.live.unlisted_keys.iter().copied());
        let unknown = config.keys().filter(|key| !HOST_KEYS.contains(&key.as_str()));
        let unknown = unknown.filter(|key| !known().any(|it| it == *key));
        unknown
            .map(|key| config::unknown_name("config key", crate::text::cut(key, 64), known()))
            .collect()
    }

    /// A variant's config with some keys replaced. An unknown key is an error.
    pub fn variant_config(self, variant: Option<&str>, changes: &Object) -> Result<Object, String> {
        if let Some(unknown) = self.unknown_keys(changes).into_iter().next() {
            return Err(unknown);
        }
        let mut config: Object = serde_json::from_str(self.info.variant(variant)?.config)
            .expect("a variant's config is a JSON object");
        config.extend(changes.clone());
        Ok(config)
    }

    /// Checks a whole config. Unknown keys are ignored.
    pub fn configure(self, config: &Object) -> Result<Arc<dyn Setup>, String> {
        (self.live.configure)(config)
    }

    /// The config that one of this game's replays was played with.
    pub fn setup_of(self, playback: &dyn Playback) -> Result<Arc<dyn Setup>, String> {
        (self.live.configure_recorded)(&playback.outline().config)
    }

    /// What a baseline orders from the view of a `decision` message.
    pub fn baseline_order(self, baseline: usize, view: &Value) -> Result<Value, String> {
        (self.live.baseline_order)(baseline, view)
    }

    /// An accepted or a baseline's order, as a strict league takes it from the seat with this view.
    pub fn strict_form(self, order: Value, view: &Value) -> Value {
        (self.live.strict_form)(order, view)
    }

    /// The order that a reply means, from the view and the briefing of a `decision` message.
    pub fn read_from_view(
        self,
        view: &Value,
        briefing: &str,
        reply: &str,
    ) -> Result<Value, String> {
        (self.live.read_from_view)(view, briefing, reply)
    }

    /// The view of a `decision` message, as a prompt has it.
    pub fn prompt_view(self, mut view: Value) -> Value {
        (self.live.trim_for_prompt)(&mut view);
        view
    }

    /// The config keys that a seat's view gives away.
    pub fn settings_in_view(self, seat: Seat, view: &Value) -> Object {
        (self.live.settings_in_view)(seat, view)
    }

    pub fn view_features(self, view: &Value) -> Result<Vec<f32>, String> {
        self.view_features_in(Layout::LATEST, view)
    }

    pub fn view_features_in(self, layout: Layout, view: &Value) -> Result<Vec<f32>, String> {
        (self.live.view_features)(layout, view)
    }

    /// The order that a checked action means in the seat with this view. Some games need no view.
    pub fn seat_order(
        self,
        layout: Layout,
        action: &[u32],
        view: Option<&Value>,
    ) -> Result<Value, String> {
        (self.live.seat_order)(layout, action, view)
    }

    /// The order for a checked action, in a seat whose own frame is the board's.
    pub fn action_order(self, action: &[u32]) -> Result<Value, String> {
        (self.live.action_order)(action)
    }
}

/// A checked config, from which any number of episodes can start.
pub trait Setup: Send + Sync {
    fn game(&self) -> AnyGame;
    /// The version of the rules that it plays by.
    fn version(&self) -> u32;
    fn limits(&self) -> &Limits;
    fn hosting(&self) -> Hosting;
    /// The error says that the game is not offered to learners.
    fn spaces_in(&self, layout: Layout) -> Result<Spaces, String>;
    /// Every setting, defaults included, as a replay of this seed would record them.
    fn resolved(&self, seed: i64) -> String;
    fn start(&self, seed: i64, entrants: &BySeat<Entrant>, options: Options) -> Box<dyn Episode>;

    fn spaces(&self) -> Result<Spaces, String> {
        self.spaces_in(Layout::LATEST)
    }
}

/// Its episodes share the config.
impl<G: Game> Setup for Arc<Resolved<G>> {
    fn game(&self) -> AnyGame {
        AnyGame::of::<G>()
    }

    fn version(&self) -> u32 {
        Resolved::version(self)
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn hosting(&self) -> Hosting {
        Resolved::hosting(self)
    }

    fn spaces_in(&self, layout: Layout) -> Result<Spaces, String> {
        Ok((learning::<G>(layout)?.spaces)(&self.config))
    }

    fn resolved(&self, seed: i64) -> String {
        self.header(seed)
    }

    fn start(&self, seed: i64, entrants: &BySeat<Entrant>, options: Options) -> Box<dyn Episode> {
        Box::new(Live::start(GameState::new(self.clone(), seed, entrants), options))
    }
}
