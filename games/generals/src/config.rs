//! The settings of an episode.

use std::ops::Not;
use std::sync::LazyLock;

use cogcade_engine::config::{self, Common, Origin};
use cogcade_engine::{Object, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::board::MAX_SIDE;
use crate::rules::{ARMY_CAP, NewRules, Terms};

/// The share of the platform's time-out that an episode may budget for, in tenths.
const BUDGET_TENTHS: u64 = 6;

/// The settings of a game of gen-generals-io.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// The number of seats.
    #[serde(rename = "num_agents")]
    #[schemars(range(min = 4, max = 4))]
    num_agents: u32,
    /// Recorded, with no effect.
    min_players: i64,
    /// Recorded, with no effect.
    teams: i64,
    /// Recorded, with no effect.
    cogs_per_team: i64,
    /// The board's width in cells.
    #[schemars(range(min = 6, max = MAX_SIDE), extend("multipleOf" = 2))]
    pub(crate) board_w: u32,
    /// The board's height in cells.
    #[schemars(range(min = 6, max = MAX_SIDE), extend("multipleOf" = 2))]
    pub(crate) board_h: u32,
    /// The percentage of cells drawn as mountains, before passes are opened.
    #[schemars(range(max = 60))]
    pub(crate) mountain_pct: u32,
    /// Neutral cities on the whole board, as far as they fit.
    #[schemars(range(max = 1_000_000), extend("multipleOf" = 4))]
    pub(crate) city_count: u32,
    /// The garrison of a neutral city.
    #[schemars(range(min = 1, max = ARMY_CAP))]
    pub(crate) city_army: u32,
    /// The turn limit.
    #[schemars(range(min = 1, max = 1_000_000))]
    max_turns: u32,
    /// Turns between growth on all owned land.
    #[schemars(range(min = 1))]
    growth_period: u32,
    /// Turns between plans.
    #[schemars(range(min = 1))]
    directive_every: u32,
    /// The size of a scouting party.
    #[schemars(range(min = 1))]
    scout_army: u32,
    /// The most moves in one mission.
    #[schemars(range(min = 1))]
    mission_max_steps: u32,
    /// Recorded, with no effect.
    defend_turns: i64,
    /// The platform's own time-out. wallClockBudgetSeconds may be at most 60% of it.
    episode_timeout_seconds: u32,
    /// The tick of a viewer's clock at which play starts.
    #[schemars(range(max = 1_000_000))]
    pub(crate) start_wait_ticks: u32,
    /// Ticks for which a viewer holds the last picture.
    #[schemars(range(max = 1_000_000))]
    pub(crate) game_over_ticks: u32,
    /// Recorded, with no effect.
    show_player_labels: bool,
    /// Recorded, with no effect: there is always fog.
    fully_observable: bool,
    /// Accepted and ignored.
    #[serde(skip_serializing)]
    #[schemars(length(max = 4))]
    slots: Vec<i64>,
    /// Version 2: each captain breaks ties as seen from his own corner, and the first mover is drawn.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(extend("default" = false))]
    fair_ties: bool,
    /// Version 2: each crown is drawn by itself within its quarter, so that none mirrors another.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(extend("default" = false))]
    hidden_crowns: bool,
    /// Version 2: `defend` guards the crown, and a reserve never idles the other stacks.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(extend("default" = false))]
    crown_guard: bool,
    /// Version 2: each cell earns its owner a point a turn, and places go by points.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(extend("default" = false))]
    land_points: bool,
    /// Version 2: an order may list the seat's own moves, which are played one a turn.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(extend("default" = false))]
    own_moves: bool,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            num_agents: 4,
            min_players: 4,
            teams: 4,
            cogs_per_team: 1,
            board_w: 16,
            board_h: 10,
            mountain_pct: 22,
            city_count: 8,
            city_army: 40,
            max_turns: 240,
            growth_period: 25,
            directive_every: 8,
            scout_army: 8,
            mission_max_steps: 12,
            defend_turns: 6,
            episode_timeout_seconds: 1200,
            start_wait_ticks: 48,
            game_over_ticks: 72,
            show_player_labels: false,
            fully_observable: false,
            slots: Vec::new(),
            fair_ties: false,
            hidden_crowns: false,
            crown_guard: false,
            land_points: false,
            own_moves: false,
        }
    }
}

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = config::schema_of::<Config>();
    let own = &mut schema["properties"];
    for key in ["attempt1Ms", "retryMs"] {
        own[key] = json!({ "multipleOf": 1000 });
    }
    own["turnSpacingMs"] = json!({ "minimum": 0 });
    own["lobbyJoinTimeoutTicks"] = json!({ "maximum": 1_000_000_000 });
    own["fastMode"] =
        json!({ "description": "Recorded, with no effect: turns never wait for the clock." });
    schema
});
/// A garrison above the cap ends the first turn in a fault. It is refused, but such replays exist.
static REPLAY_SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = SCHEMA.clone();
    schema["properties"]["cityArmy"]["maximum"] = 1_000_000.into();
    schema
});

impl Config {
    pub(crate) fn schema() -> Value {
        SCHEMA.clone()
    }

    pub(crate) fn read(json: &Object, common: &Common, origin: Origin) -> Result<Config, String> {
        config::within_schema(if origin == Origin::Live { &SCHEMA } else { &REPLAY_SCHEMA }, json)?;
        let config: Config = config::parse(json)?;
        config.check_wall_clock(common.timing.wall_clock_budget_seconds)?;
        Ok(config)
    }

    pub(crate) fn terms(&self) -> Terms {
        Terms {
            max_turns: self.max_turns,
            growth_period: self.growth_period,
            directive_every: self.directive_every,
            city_army: self.city_army,
            scout_army: self.scout_army,
            mission_steps: self.mission_max_steps,
            rules: NewRules {
                fair_ties: self.fair_ties,
                hidden_crowns: self.hidden_crowns,
                crown_guard: self.crown_guard,
                land_points: self.land_points,
                own_moves: self.own_moves,
            },
        }
    }

    fn check_wall_clock(&self, budget_seconds: u32) -> Result<(), String> {
        let most = u64::from(self.episode_timeout_seconds) * BUDGET_TENTHS / 10;
        if u64::from(budget_seconds) > most {
            return Err(format!(
                "wallClockBudgetSeconds must be at most {BUDGET_TENTHS}0% of episodeTimeoutSeconds, \
                 which is {most}"
            ));
        }
        Ok(())
    }
}
