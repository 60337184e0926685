//! The config: reading it, checking it, and what follows from it.

mod cast;
mod tuning;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use cogcade_engine::config::{self, Common, NAME_RUNES, bounded};
use cogcade_engine::{BySeat, Object, SEATS, Seat, Value, object, to_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::march::{Course, March};
use crate::arena::{BODY, BORDER, WALL_X, WIDTH};
use crate::geometry::squared;
use crate::pilot::Perches;
use crate::rules::wedge_reach;
use cast::PALETTE;
pub use cast::{Alias, Part, Role, Team};
pub use tuning::Tuning;

const FEWEST_SPAWN_POINTS: usize = 120;
/// Assaults come at most once a second.
const FEWEST_PACK_TICKS: i32 = 24;
/// The open ground east of the wall, where packs must enter.
const PACK_SPAWN_X: RangeInclusive<i32> = WALL_X + BODY + 1..=WIDTH - 1 - BORDER - BODY;
/// The original checks few upper bounds, so its replays may go this far beyond the schema's.
const LARGEST_REPLAY_VALUE: i64 = 1_000_000;
const MOST_REPLAY_WAVES: i64 = 1000;
/// Other names for keys. They win over the main name.
const ALIASES: [(&str, &str); 3] = [
    ("numAgents", "num_agents"),
    ("maxGameTicks", "maxTicks"),
    ("gameStartWaitTicks", "startWaitTicks"),
];

/// The original's bounds on the common keys.
const COMMON_BOUNDS: [(&str, RangeInclusive<i64>); 7] = [
    ("turnBudgetMs", 1000..=60_000),
    ("attempt1Ms", 1000..=60_000),
    ("retryMs", 1000..=60_000),
    ("turnSpacingMs", 0..=60_000),
    ("wallClockBudgetSeconds", 1..=720),
    ("lobbyJoinTimeoutTicks", 0..=7200),
    ("maxOutputTokens", 1..=8192),
];

/// A checked config. Clones are cheap.
#[derive(Clone)]
pub struct Config {
    pub(crate) settings: Arc<Settings>,
    pub(crate) scenario: Arc<Scenario>,
}

/// The part of a config that every seat may know, ready for the simulation.
#[derive(Clone)]
pub struct Scenario {
    pub tuning: Tuning,
    pub cast: BySeat<Part>,
    pub march: Arc<March>,
    /// No point of a mace's wedge is further from its knight, squared.
    pub wedge_reach2: i32,
    pub perches: Arc<Perches>,
}

/// The keys that are not in [`Tuning`].
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Each seat's team, which only decides where its hero waits for a wave.
    #[schemars(length(equal = 4))]
    pub slots: Vec<Slot>,
    /// Each seat's role. By default, two knights and then two archers.
    #[schemars(length(equal = 4))]
    roles: Vec<Role>,
    /// The map.
    map_path: Map,
    /// Hides heroes that are out of sight from a seat's picture. Views are unaffected.
    pub fog_of_war: bool,
    /// Accepted for compatibility. Heroes always wear their alias.
    show_player_labels: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Slot {
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<Team>,
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Map {
    Arena,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            slots: Vec::new(),
            roles: Vec::new(),
            map_path: Map::Arena,
            fog_of_war: false,
            show_player_labels: false,
        }
    }
}

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut properties = object(config::schema_of::<Settings>()["properties"].take());
    // An empty list stands for an absent one, but is not a value that the schema allows.
    for key in ["slots", "roles"] {
        properties[key].as_object_mut().map(|list| list.shift_remove("default"));
    }
    properties.extend(object(config::schema_of::<Tuning>()["properties"].take()));
    properties.extend(COMMON_BOUNDS.map(|(key, bounds)| bounded(key, bounds)));
    properties.insert("players".into(), json!({ "minItems": SEATS, "maxItems": SEATS }));
    json!({ "type": "object", "properties": properties })
});

impl Config {
    pub(crate) const OTHER_NAMES: &[&str] = &[ALIASES[0].0, ALIASES[1].0, ALIASES[2].0];

    pub(crate) fn schema() -> Value {
        SCHEMA.clone()
    }

    pub(crate) fn live(json: &Object, common: &Common) -> Result<Config, String> {
        let numbers = numbers(json, Object::new());
        let (tuning, settings) = (config::parse(&numbers)?, config::parse(json)?);
        let timing = object(to_value(&common.timing));
        [numbers, timing].iter().try_for_each(|it| config::within_schema(&SCHEMA, it))?;
        check_lists(&settings, common)?;
        Config::new(tuning, settings)
    }

    /// `defaults` are for the numbers that the header leaves out.
    pub(crate) fn recorded(json: &Object, defaults: Object) -> Result<Config, String> {
        let numbers = numbers(json, defaults);
        let (tuning, settings) = (config::parse(&numbers)?, config::parse(json)?);
        check_replay(&numbers)?;
        Config::new(tuning, settings)
    }

    fn new(tuning: Tuning, settings: Settings) -> Result<Config, String> {
        if tuning.spawn_max_per_mille < tuning.spawn_start_per_mille {
            return Err("spawnMaxPerMille must be at least spawnStartPerMille".into());
        }
        if tuning.has_packs() {
            if tuning.pack_ticks < FEWEST_PACK_TICKS {
                return Err(format!("packTicks must be 0, or at least {FEWEST_PACK_TICKS}"));
            }
            config::within("with packTicks, zombieSpawnX", tuning.zombie_spawn_x, PACK_SPAWN_X)?;
        }
        let scenario = Scenario::new(settings.cast(&tuning)?, tuning)?;
        Ok(Config { settings: Arc::new(settings), scenario: Arc::new(scenario) })
    }
}

impl Scenario {
    pub fn new(cast: BySeat<Part>, tuning: Tuning) -> Result<Scenario, String> {
        let (march, wedge_reach2) = (march(&tuning)?, squared(wedge_reach(&tuning)));
        Ok(Scenario { cast, march, perches: Arc::default(), wedge_reach2, tuning })
    }
}

/// Adds the keys of [`Tuning`] that a config gives, under either of their names.
fn numbers(json: &Object, mut numbers: Object) -> Object {
    let given = json.iter().map(|(key, value)| (key.as_str(), value));
    let aliased = ALIASES.iter().filter_map(|&(alias, key)| Some((key, json.get(alias)?)));
    let given = given.filter(|&(key, _)| SCHEMA["properties"][key]["type"] == "integer");
    numbers.extend(given.chain(aliased).map(|(key, value)| (key.to_owned(), value.clone())));
    numbers
}

/// The name of a seat that was given none.
pub fn stand_in_name(seat: Seat) -> String {
    format!("player-{seat}")
}

fn check_lists(settings: &Settings, Common { players, .. }: &Common) -> Result<(), String> {
    let Settings { slots, roles, .. } = settings;
    for (key, count) in [("players", players.len()), ("slots", slots.len()), ("roles", roles.len())]
    {
        if count != 0 && count != SEATS {
            return Err(format!("{key} must have {SEATS} entries, not {count}"));
        }
    }
    for (seat, player) in players.iter().enumerate() {
        let key = format!("the length of players[{seat}].name");
        config::within(&key, player.name.chars().count(), 1..=NAME_RUNES)?;
        if players[..seat].contains(player) {
            return Err(format!("players[{seat}].name repeats {:?}", player.name));
        }
    }
    Ok(())
}

/// Allows whatever the simulation can play without overflow.
fn check_replay(numbers: &Object) -> Result<(), String> {
    numbers.iter().try_for_each(|(key, value)| {
        let bound = |name: &str| SCHEMA["properties"][key][name].as_i64().unwrap_or(0);
        let bounds = match key.as_str() {
            "num_agents" | "minPlayers" | "knightArcBrads" => bound("minimum")..=bound("maximum"),
            key if Tuning::VERSION_2_KEYS.contains(&key) => bound("minimum")..=bound("maximum"),
            "gateX" => 1..=WIDTH.into(),
            "maxGames" => 1..=MOST_REPLAY_WAVES,
            // A wave with no time limit.
            "maxTicks" => 0..=LARGEST_REPLAY_VALUE,
            _ => bound("minimum").min(1)..=LARGEST_REPLAY_VALUE,
        };
        config::within(key, value.as_i64().unwrap_or(0), bounds)
    })
}

impl Settings {
    fn cast(&self, tuning: &Tuning) -> Result<BySeat<Part>, String> {
        let role_of = |index: usize| {
            let by_default = if index < SEATS / 2 { Role::Knight } else { Role::Archer };
            self.roles.get(index).copied().unwrap_or(by_default)
        };
        let [a, b, c, d] = std::array::from_fn(|index| {
            let Slot { team, color } = self.slots.get(index).cloned().unwrap_or_default();
            let team = team.unwrap_or([Team::Red, Team::Blue][index % 2]);
            let color = color.as_deref().unwrap_or(team.name());
            let unknown = || config::unknown_name("slots color", color, PALETTE.into_iter());
            let colour = PALETTE.iter().position(|&name| name == color).ok_or_else(unknown)? as u8;
            let role = role_of(index);
            let rank = (0..index).filter(|&lower| role_of(lower) == role).count() as u8;
            Ok::<_, String>(Part { team, colour, ..Part::new(Alias { role, rank }, tuning) })
        });
        Ok(BySeat([a?, b?, c?, d?]))
    }
}

/// Nearly every config has the usual gate and spawn line, and shares one of two marches.
fn march(tuning: &Tuning) -> Result<Arc<March>, String> {
    static USUAL: [OnceLock<Arc<March>>; 2] = [const { OnceLock::new() }; 2];
    let course @ Course { gate_x, spawn_x, keeps_lanes } = tuning.course();
    let lay_out = || Arc::new(March::new(course));
    let march = if course == (Course { keeps_lanes, ..Tuning::default().course() }) {
        USUAL[usize::from(keeps_lanes)].get_or_init(lay_out).clone()
    } else {
        lay_out()
    };
    match march.spawn_points.len() {
        FEWEST_SPAWN_POINTS.. => Ok(march),
        rows => Err(format!(
            "zombieSpawnX {spawn_x} has {rows} rows from which a zombie can walk to gateX \
             {gate_x}; it needs {FEWEST_SPAWN_POINTS}"
        )),
    }
}
