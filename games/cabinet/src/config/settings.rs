//! The keys of a `game_config`.

use cogcade_engine::{Object, config, object};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::geometry::BRICK_ROWS;
use crate::rules::{MOST_BALLS, MOST_LIVES};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rom {
    #[default]
    Warlords,
    Quadrapong,
    Foozpong,
    Frenzy,
}

impl Rom {
    pub const ALL: [Rom; 4] = [Rom::Warlords, Rom::Quadrapong, Rom::Foozpong, Rom::Frenzy];

    pub fn name(self) -> &'static str {
        ["warlords", "quadrapong", "foozpong", "frenzy"][self as usize]
    }

    /// The settings of a config that names this ROM and nothing else.
    pub fn settings(self) -> Settings {
        Settings { rom: self, ..config::parse(&self.preset()).expect("a preset is well typed") }
    }

    /// The keys that this ROM sets to other values than [`Settings::default`].
    pub fn preset(self) -> Object {
        object(match self {
            Rom::Warlords => json!({}),
            Rom::Quadrapong => json!({
                "startingLives": 5, "brickRows": 0, "catchEnabled": false, "goalHalfCu": 22,
                "paddleHalfCu": 6, "ballSpeed0Milli": 650,
            }),
            Rom::Foozpong => json!({
                "brickRows": 0, "catchEnabled": false, "farPaddle": true, "paddleHalfCu": 6,
                "ballSpeed0Milli": 600,
            }),
            Rom::Frenzy => json!({
                "startingLives": 8, "ballCount": 3, "brickRows": 0, "goalHalfCu": 28,
                "paddleHalfCu": 4, "ballSpeed0Milli": 800, "ballSpeedStepMilli": 80,
                "ballSpeedMaxMilli": 1600, "turnTicks": 60, "maxTicks": 2160, "holdTicksMax": 12,
                "singleSave": true, "sureCatch": true, "chargeSpeedMilli": 500, "stealLives": true,
            }),
        })
    }
}

// The fields are in the order of a replay's header, and the bounds are those of a hosted league.
/// The settings of one episode of THE CABINET.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "THE CABINET", deny_unknown_fields)]
pub struct Settings {
    /// Recorded, with no effect.
    #[schemars(range(min = 1, max = 16))]
    pub speed: i64,
    /// There are always four seats; a lower number only lowers minPlayers.
    #[serde(rename = "num_agents")]
    #[schemars(range(min = 1, max = 4))]
    pub num_agents: i64,
    /// How many seats must have joined for the countdown to run.
    #[schemars(range(min = 1, max = 4))]
    pub min_players: i64,
    /// The length of play, at 24 ticks a second. A multiple of turnTicks.
    #[schemars(range(min = 120, max = 20_000))]
    pub max_ticks: u32,
    /// Recorded, with no effect.
    #[schemars(range(min = 1, max = 4))]
    pub max_games: i64,
    /// The countdown before play.
    #[schemars(range(min = 0, max = 240))]
    pub start_wait_ticks: i32,
    /// How long the final board stays up.
    #[schemars(range(min = 0, max = 480))]
    pub game_over_ticks: i32,
    /// Recorded, with no effect: a board shows only colours.
    pub show_player_labels: bool,
    /// Recorded, with no effect: all four seats always play.
    pub closed_roster: bool,
    /// How long a stance lasts.
    #[schemars(range(min = 24, max = 600))]
    pub turn_ticks: u32,
    /// The rule set. It gives the defaults of the keys that have none here.
    pub rom: Rom,
    /// Lives for each cabinet.
    #[schemars(range(min = 1, max = MOST_LIVES))]
    pub starting_lives: u32,
    /// Balls in play.
    #[schemars(range(min = 1, max = MOST_BALLS))]
    pub ball_count: u8,
    /// Rows of nine bricks before each mouth.
    #[schemars(range(min = 0, max = BRICK_ROWS.len()))]
    pub brick_rows: u8,
    /// Whether a bar can catch a ball.
    pub catch_enabled: bool,
    /// Whether each cabinet has a second bar in midfield.
    pub far_paddle: bool,
    /// Half the width of a mouth, in an arena 100 wide.
    #[schemars(range(min = 8, max = 30))]
    pub goal_half_cu: i32,
    /// Half the length of the near bar.
    #[schemars(range(min = 3, max = 12))]
    pub paddle_half_cu: i32,
    /// Half the length of the far bar.
    #[schemars(range(min = 3, max = 12))]
    pub far_paddle_half_cu: i32,
    /// The speed of a serve, in thousandths of a unit a tick.
    #[schemars(range(min = 300, max = 900))]
    pub ball_speed0_milli: i32,
    /// The speed that each return adds.
    #[schemars(range(min = 0, max = 120))]
    pub ball_speed_step_milli: i32,
    /// A ball's top speed. At least ballSpeed0Milli.
    #[schemars(range(min = 500, max = 1600))]
    pub ball_speed_max_milli: i32,
    /// A held ball is let go after this long. Holding one for over 48 ticks is a fault.
    #[schemars(range(min = 0, max = 96))]
    pub hold_ticks_max: u32,
    /// The pause before a lost ball is served again.
    #[schemars(range(min = 0, max = 120))]
    pub serve_delay_ticks: u32,
    /// One touch is one save: a ball that is moving away from a side passes through its bars. Game
    /// version 2.
    pub single_save: bool,
    /// The catch stance grabs every ball that lands on an empty bar, and a bar cannot move while it
    /// holds one. Game version 2.
    pub sure_catch: bool,
    /// Above 0, each save stores a charge, up to six. A throw spends them all, and leaves at the
    /// speed of a serve plus this for each. Game version 2.
    #[schemars(range(min = 0, max = 500))]
    pub charge_speed_milli: i32,
    /// A throw with a full charge is a fireball until a bar touches it. If it takes a rival's life,
    /// the thrower wins back a lost one. Game version 2.
    pub steal_lives: bool,
    /// Cosmetic labels, by seat.
    #[schemars(length(max = 4))]
    pub slots: Vec<Slot>,
}

impl Settings {
    /// The keys that game version 1 does not have.
    pub const VERSION_2_KEYS: [&str; 4] =
        ["singleSave", "sureCatch", "chargeSpeedMilli", "stealLives"];

    pub fn version(&self) -> u32 {
        let has_new_rule =
            self.single_save || self.sure_catch || self.charge_speed_milli > 0 || self.steal_lives;
        if has_new_rule || self.rom == Rom::Frenzy { 2 } else { 1 }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Slot {
    #[serde(default)]
    pub alias: String,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            speed: 1,
            num_agents: 4,
            min_players: 4,
            max_ticks: 2880,
            max_games: 1,
            start_wait_ticks: 24,
            game_over_ticks: 48,
            show_player_labels: false,
            closed_roster: false,
            turn_ticks: 120,
            rom: Rom::Warlords,
            starting_lives: 3,
            ball_count: 2,
            brick_rows: 1,
            catch_enabled: true,
            far_paddle: false,
            goal_half_cu: 18,
            paddle_half_cu: 7,
            far_paddle_half_cu: 5,
            ball_speed0_milli: 550,
            ball_speed_step_milli: 35,
            ball_speed_max_milli: 1300,
            hold_ticks_max: 48,
            serve_delay_ticks: 24,
            single_save: false,
            sure_catch: false,
            charge_speed_milli: 0,
            steal_lives: false,
            slots: Vec::new(),
        }
    }
}
