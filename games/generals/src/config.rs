//! The settings of an episode.

use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::Duration;

use cogcade_engine::config::{self, Origin, Player};
use cogcade_engine::hosting::{Hosting, Pacing, lobby_ticks, millis};
use cogcade_engine::{BySeat, Object, SEATS, Value, text, to_json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::board::MAX_SIDE;
use crate::rules::{ARMY_CAP, Terms};

const NAME_RUNES: usize = 48;
const MS_PER_SECOND: u32 = 1000;
/// The share of the platform's time-out that an episode may budget for, in tenths.
const BUDGET_TENTHS: u64 = 6;

/// The settings of a game of gen-generals-io.
// The fields are in the order of a replay header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// Decides the board. Without it, one is drawn.
    pub(crate) seed: i64,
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
    /// The deadline of a model's first attempt, in milliseconds.
    #[schemars(range(min = 1000), extend("multipleOf" = MS_PER_SECOND))]
    attempt1_ms: u32,
    /// The deadline of its second attempt, in milliseconds.
    #[schemars(range(min = 1000), extend("multipleOf" = MS_PER_SECOND))]
    retry_ms: u32,
    /// The time for both attempts, in milliseconds: at least their sum.
    turn_budget_ms: u32,
    /// The least gap between rounds of model calls, in milliseconds.
    turn_spacing_ms: u32,
    /// A hosted episode is stopped after this long: at most 60% of episodeTimeoutSeconds.
    #[schemars(range(min = 1))]
    wall_clock_budget_seconds: u32,
    /// The platform's own time-out.
    episode_timeout_seconds: u32,
    /// How long the lobby waits for seats, at 24 ticks a second.
    #[schemars(range(max = 1_000_000_000))]
    lobby_join_timeout_ticks: i64,
    /// The tick of a viewer's clock at which play starts.
    #[schemars(range(max = 1_000_000))]
    pub(crate) start_wait_ticks: u32,
    /// Ticks for which a viewer holds the last picture.
    #[schemars(range(max = 1_000_000))]
    pub(crate) game_over_ticks: u32,
    /// Recorded, with no effect: turns never wait for the clock.
    fast_mode: bool,
    /// Recorded, with no effect.
    show_player_labels: bool,
    /// Recorded, with no effect: there is always fog.
    fully_observable: bool,
    /// The longest reply that a model may give, in tokens.
    max_output_tokens: i32,
    /// The names of the four seats.
    players: Vec<Player>,
    /// The model for prompt seats, if not the provider's default.
    #[serde(skip_serializing)]
    model: String,
    /// Accepted and ignored.
    #[serde(skip_serializing)]
    #[schemars(length(max = 4))]
    slots: Vec<i64>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            seed: 1_734_029_581,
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
            attempt1_ms: 7000,
            retry_ms: 3000,
            turn_budget_ms: 11_000,
            turn_spacing_ms: 9000,
            wall_clock_budget_seconds: 660,
            episode_timeout_seconds: 1200,
            lobby_join_timeout_ticks: 2400,
            start_wait_ticks: 48,
            game_over_ticks: 72,
            fast_mode: true,
            show_player_labels: false,
            fully_observable: false,
            max_output_tokens: 700,
            players: Vec::new(),
            model: String::new(),
            slots: Vec::new(),
        }
    }
}

static SCHEMA: LazyLock<Value> = LazyLock::new(config::schema_of::<Config>);
/// A garrison above the cap ends the first turn in a fault. It is refused, but such replays exist.
static REPLAY_SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = SCHEMA.clone();
    schema["properties"]["cityArmy"]["maximum"] = 1_000_000.into();
    schema
});

impl Config {
    pub(crate) fn terms(&self) -> Terms {
        Terms {
            max_turns: self.max_turns,
            growth_period: self.growth_period,
            directive_every: self.directive_every,
            city_army: self.city_army,
            scout_army: self.scout_army,
            mission_steps: self.mission_max_steps,
        }
    }

    fn check_wall_clock(&self) -> Result<(), String> {
        let most = u64::from(self.episode_timeout_seconds) * BUDGET_TENTHS / 10;
        if u64::from(self.wall_clock_budget_seconds) > most {
            return Err(format!(
                "wallClockBudgetSeconds must be at most {BUDGET_TENTHS}0% of episodeTimeoutSeconds, \
                 which is {most}"
            ));
        }
        Ok(())
    }
}

impl config::Config for Config {
    fn schema() -> Value {
        SCHEMA.clone()
    }

    fn resolve(json: &Object, origin: Origin) -> Result<Config, String> {
        config::within_schema(if origin == Origin::Live { &SCHEMA } else { &REPLAY_SCHEMA }, json)?;
        let config: Config = config::parse(json)?;
        config.check_wall_clock()?;
        Ok(config)
    }

    fn seed(&self) -> i64 {
        self.seed
    }

    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
    }

    fn names(&self) -> BySeat<String> {
        BySeat::from_fn(|seat| match self.players.get(seat.index()) {
            Some(Player { name }) if self.players.len() == SEATS && !name.is_empty() => {
                text::cut(name, NAME_RUNES).to_owned()
            }
            _ => format!("seat-{seat}"),
        })
    }

    fn hosting(&self) -> Hosting {
        Hosting {
            model: self.model.clone(),
            max_output_tokens: self.max_output_tokens.max(1).unsigned_abs(),
            first_attempt: millis(self.attempt1_ms),
            retry: millis(self.retry_ms),
            turn_budget: millis(self.turn_budget_ms),
            turn_spacing: millis(self.turn_spacing_ms),
            wall_clock_budget: Duration::from_secs(self.wall_clock_budget_seconds.into()),
            lobby_timeout: Some(lobby_ticks(self.lobby_join_timeout_ticks)),
            pacing: Pacing::FlatOut,
        }
    }

    fn score_range(&self) -> RangeInclusive<f64> {
        0.0..=1.0
    }

    fn header(&self) -> String {
        to_json(self)
    }
}
