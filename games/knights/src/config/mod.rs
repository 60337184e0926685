//! The config: reading it, checking it, and what follows from it.

mod cast;
mod header;
mod tuning;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use cogcade_engine::config::{self, NAME_RUNES, Origin, Player};
use cogcade_engine::hosting::{Hosting, Pacing, lobby_timeout, millis};
use cogcade_engine::info::DRAW_SEED;
use cogcade_engine::{BySeat, Object, SEATS, Seat, Value, object};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arena::WIDTH;
use crate::arena::march::March;
use crate::geometry::squared;
use crate::pilot::Perches;
use crate::rules::heroes::{ACCELERATION, MAX_SPEED};
use crate::rules::wedge_reach;
use cast::PALETTE;
pub use cast::{Alias, Part, Role, Team};
pub use tuning::Tuning;

const FEWEST_SPAWN_POINTS: usize = 120;
/// The original checks few upper bounds, so its replays may go this far beyond the schema's.
const LARGEST_REPLAY_VALUE: i64 = 1_000_000;
const MOST_REPLAY_WAVES: i64 = 1000;
/// Other names for keys. They win over the main name.
const ALIASES: [(&str, &str); 3] = [
    ("numAgents", "num_agents"),
    ("maxGameTicks", "maxTicks"),
    ("gameStartWaitTicks", "startWaitTicks"),
];

/// A checked config. Clones are cheap.
#[derive(Clone)]
pub struct Config {
    seed: i64,
    pub(crate) settings: Arc<Settings>,
    pub(crate) scenario: Arc<Scenario>,
}

/// The part of a config that every seat may know, ready for the simulation.
pub struct Scenario {
    pub tuning: Tuning,
    pub cast: BySeat<Part>,
    pub march: Arc<March>,
    /// No point of a mace's wedge is further from its knight, squared.
    pub wedge_reach2: i32,
    pub perches: Perches,
}

/// The keys that are not in [`Tuning`].
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Decides where zombies enter. Leave it out to draw one.
    seed: i64,
    /// Each seat's name.
    #[schemars(length(equal = 4))]
    players: Vec<Player>,
    /// Each seat's team, which only decides where its hero waits for a wave.
    #[schemars(length(equal = 4))]
    slots: Vec<Slot>,
    /// Each seat's role. By default, two knights and then two archers.
    #[schemars(length(equal = 4))]
    roles: Vec<Role>,
    /// The map.
    map_path: Map,
    /// The model that prompts are sent to; empty for the provider's default.
    model: String,
    /// Hides heroes that are out of sight from a seat's picture. Views are unaffected.
    pub fog_of_war: bool,
    /// Takes the next tick as soon as every seat is ready.
    fast_mode: bool,
    /// Accepted for compatibility. Heroes always wear their alias.
    show_player_labels: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Slot {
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
            seed: DRAW_SEED,
            players: Vec::new(),
            slots: Vec::new(),
            roles: Vec::new(),
            map_path: Map::Arena,
            model: String::new(),
            fog_of_war: false,
            fast_mode: true,
            show_player_labels: false,
        }
    }
}

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut properties = object(config::schema_of::<Settings>()["properties"].take());
    // An empty list stands for an absent one, but is not a value that the schema allows.
    for key in ["players", "slots", "roles"] {
        properties[key].as_object_mut().map(|list| list.shift_remove("default"));
    }
    properties.extend(object(config::schema_of::<Tuning>()["properties"].take()));
    json!({ "type": "object", "properties": properties, "required": ["players"] })
});

impl cogcade_engine::Config for Config {
    const UNLISTED_KEYS: &'static [&'static str] = &[ALIASES[0].0, ALIASES[1].0, ALIASES[2].0];

    fn schema() -> Value {
        SCHEMA.clone()
    }

    fn resolve(json: &Object, origin: Origin) -> Result<Config, String> {
        let mut numbers = Object::new();
        if origin == Origin::Replay {
            header::check_supported(json)?;
            numbers = header::original_defaults();
        }
        let is_number = |key: &str| key != "seed" && SCHEMA["properties"][key]["type"] == "integer";
        let given = json.iter().map(|(key, value)| (key.as_str(), value));
        let aliased = ALIASES.iter().filter_map(|&(alias, key)| Some((key, json.get(alias)?)));
        let given = given.filter(|(key, _)| is_number(key)).chain(aliased);
        numbers.extend(given.map(|(key, value)| (key.to_owned(), value.clone())));

        let (tuning, settings): (Tuning, Settings) =
            (config::parse(&numbers)?, config::parse(json)?);
        match origin {
            Origin::Live => check_live(&numbers, &settings)?,
            Origin::Replay => check_replay(&numbers)?,
        }
        if tuning.spawn_max_per_mille < tuning.spawn_start_per_mille {
            return Err("spawnMaxPerMille must be at least spawnStartPerMille".into());
        }
        let (cast, march) = (settings.cast(&tuning)?, march(&tuning)?);
        let scenario = Scenario {
            cast,
            march,
            perches: Perches::default(),
            wedge_reach2: squared(wedge_reach(&tuning)),
            tuning,
        };
        Ok(Config {
            seed: settings.seed,
            settings: Arc::new(settings),
            scenario: Arc::new(scenario),
        })
    }

    fn seed(&self) -> i64 {
        self.seed
    }

    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
    }

    fn names(&self) -> BySeat<String> {
        BySeat::from_fn(|seat| match self.settings.players.get(seat.index()) {
            Some(player) => player.name.clone(),
            None => stand_in_name(seat),
        })
    }

    fn hosting(&self) -> Hosting {
        let tuning = &self.scenario.tuning;
        Hosting {
            model: self.settings.model.clone(),
            max_output_tokens: tuning.max_output_tokens.unsigned_abs(),
            first_attempt: millis(tuning.attempt1_ms),
            retry: millis(tuning.retry_ms),
            turn_budget: millis(tuning.turn_budget_ms),
            turn_spacing: millis(tuning.turn_spacing_ms),
            wall_clock_budget: millis(i64::from(tuning.wall_clock_budget_seconds) * 1000),
            lobby_timeout: lobby_timeout(tuning.lobby_join_timeout_ticks),
            pacing: if self.settings.fast_mode { Pacing::WhenReady } else { Pacing::RealTime },
        }
    }

    fn score_range(&self) -> RangeInclusive<f64> {
        0.0..=1.0 + f64::from(self.scenario.tuning.credit_epsilon_per_mille) / 1000.0
    }

    fn header(&self) -> String {
        header::write(self)
    }
}

/// The name of a seat that was given none.
pub fn stand_in_name(seat: Seat) -> String {
    format!("player-{seat}")
}

fn check_live(numbers: &Object, settings: &Settings) -> Result<(), String> {
    config::within_schema(&SCHEMA, numbers)?;
    let Settings { players, slots, roles, .. } = settings;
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
            let percent = if role == Role::Archer { tuning.archer_speed_pct } else { 100 };
            let [top_speed, acceleration] = [MAX_SPEED, ACCELERATION].map(|it| it * percent / 100);
            Ok::<_, String>(Part {
                alias: Alias { role, rank },
                team,
                colour,
                top_speed,
                acceleration,
            })
        });
        Ok(BySeat([a?, b?, c?, d?]))
    }
}

/// Nearly every config has the usual gate and spawn line, and shares one march.
fn march(tuning: &Tuning) -> Result<Arc<March>, String> {
    let lines = |tuning: &Tuning| (tuning.gate_x, tuning.zombie_spawn_x);
    static USUAL: LazyLock<Arc<March>> = LazyLock::new(|| {
        let Tuning { gate_x, zombie_spawn_x, .. } = Tuning::default();
        Arc::new(March::new(gate_x, zombie_spawn_x))
    });
    let (gate_x, spawn_x) = lines(tuning);
    let is_usual = (gate_x, spawn_x) == lines(&Tuning::default());
    let march = if is_usual { USUAL.clone() } else { Arc::new(March::new(gate_x, spawn_x)) };
    match march.spawn_points.len() {
        FEWEST_SPAWN_POINTS.. => Ok(march),
        rows => Err(format!(
            "zombieSpawnX {spawn_x} has {rows} rows from which a zombie can walk to gateX \
             {gate_x}; it needs {FEWEST_SPAWN_POINTS}"
        )),
    }
}
