//! Reading and checking a config.

mod settings;

use std::ops::{Deref, RangeInclusive};
use std::sync::{Arc, LazyLock};

use cogcade_engine::config::{self, Common, LARGEST_DRAWN_SEED, Origin, bounded};
use cogcade_engine::{Object, SEATS, Value, text};
use serde_json::json;
pub use settings::{Rom, Settings};

use crate::geometry::{BRICK_COLUMNS, CU};
use crate::rules::{
    ALL_LIVES_SCORE, CHIP_SCORE, CROWN_SCORE, KNOCKOUT_SCORE, Physics, SAVE_SCORE, in_points,
};

/// The limit on each phase of an episode: over eleven hours at the broadcast's rate.
const MOST_TICKS: i64 = 1_000_000;

/// The keys for which the game takes more than the published schema offers a league.
const WIDER_BOUNDS: [(&str, RangeInclusive<i64>); 4] = [
    ("maxTicks", 1..=MOST_TICKS),
    ("startWaitTicks", -MOST_TICKS..=MOST_TICKS),
    ("gameOverTicks", -MOST_TICKS..=MOST_TICKS),
    ("turnTicks", 1..=MOST_TICKS),
];
/// And those for which it takes whatever their type holds.
const UNBOUNDED: [&str; 3] = ["speed", "minPlayers", "maxGames"];
/// What the published schema offers a league of the common keys. The game takes more of these too.
const LEAGUE_BOUNDS: [(&str, RangeInclusive<i64>); 8] = [
    ("seed", 0..=LARGEST_DRAWN_SEED),
    ("lobbyJoinTimeoutTicks", 0..=7200),
    ("turnBudgetMs", 2000..=60_000),
    ("attempt1Ms", 1000..=30_000),
    ("retryMs", 1000..=30_000),
    ("turnSpacingMs", 0..=60_000),
    ("wallClockBudgetSeconds", 30..=720),
    ("maxOutputTokens", 200..=4000),
];

static ACCEPTED: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = config::schema_of::<Settings>();
    for (key, bounds) in WIDER_BOUNDS {
        schema["properties"][key] = bounded(key, bounds).1;
    }
    for key in UNBOUNDED {
        schema["properties"][key] = json!({});
    }
    schema["properties"]["players"] = json!({ "maxItems": SEATS });
    schema
});

/// Checked settings. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Config {
    settings: Arc<Settings>,
    /// The original's lobby is part of its simulation.
    pub(crate) lobby_join_timeout_ticks: i64,
    pub(crate) origin: Origin,
}

impl Deref for Config {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Config {
    pub(crate) fn schema() -> Value {
        let mut schema = config::schema_of::<Settings>();
        let properties = schema["properties"].as_object_mut().expect("settings have keys");
        for (key, _) in Rom::ALL.into_iter().flat_map(Rom::preset) {
            properties[&key].as_object_mut().map(|it| it.shift_remove("default"));
        }
        properties.extend(LEAGUE_BOUNDS.map(|(key, bounds)| bounded(key, bounds)));
        properties.insert("players".into(), json!({ "minItems": 1, "maxItems": SEATS }));
        schema
    }

    pub(crate) fn read(json: &Object, common: &Common, origin: Origin) -> Result<Config, String> {
        let rom = read_rom(json)?;
        let mut merged = rom.preset();
        let known = json.iter().filter(|(key, _)| ACCEPTED["properties"].get(key).is_some());
        merged.extend(known.map(|(key, value)| (key.clone(), value.clone())));
        merged.insert("rom".into(), rom.name().into());
        if let Some(count) = json.get("numAgents") {
            merged.insert("num_agents".into(), count.clone());
        }
        config::within_schema(&ACCEPTED, &merged)?;
        let mut settings: Settings = config::parse(&merged)?;
        check_relations(&settings)?;
        settings.min_players = settings.min_players.min(settings.num_agents);
        let lobby_join_timeout_ticks = common.timing.lobby_join_timeout_ticks;
        Ok(Config { settings: Arc::new(settings), lobby_join_timeout_ticks, origin })
    }

    /// A ball can rattle between a bar and the wall for a save on every tick, so the true ceiling is
    /// in the thousands. This one is for a winner who takes every rival life and a rival's bricks.
    pub(crate) fn score_range(&self) -> RangeInclusive<f64> {
        const TICKS_FOR_A_SAVE: u32 = 48;
        let rival_lives = (SEATS as i64 - 1) * i64::from(self.starting_lives);
        let bricks = BRICK_COLUMNS as i64 * i64::from(self.brick_rows);
        let saves = i64::from(self.max_ticks / TICKS_FOR_A_SAVE * u32::from(self.ball_count));
        let earned = KNOCKOUT_SCORE * rival_lives + CHIP_SCORE * bricks + SAVE_SCORE * saves;
        0.0..=in_points(ALL_LIVES_SCORE + CROWN_SCORE + earned)
    }
}

impl Settings {
    pub(crate) fn physics(&self) -> Physics {
        let speed = |milli| milli * (CU / 1000);
        // Only a throw spends charges, and only charges make fireballs.
        let has_charges = self.catch_enabled && self.charge_speed_milli > 0;
        Physics {
            starting_lives: self.starting_lives,
            ball_count: self.ball_count.into(),
            brick_rows: self.brick_rows.into(),
            can_catch: self.catch_enabled,
            has_far_bar: self.far_paddle,
            mouth_half: self.goal_half_cu * CU,
            near_half: self.paddle_half_cu * CU,
            far_half: self.far_paddle_half_cu * CU,
            serve_speed: speed(self.ball_speed0_milli),
            speed_gain: speed(self.ball_speed_step_milli),
            top_speed: speed(self.ball_speed_max_milli),
            longest_hold: self.hold_ticks_max,
            serve_delay: self.serve_delay_ticks,
            has_single_save: self.single_save,
            has_sure_catch: self.sure_catch,
            charge_speed: if has_charges { speed(self.charge_speed_milli) } else { 0 },
            steals_lives: has_charges && self.steal_lives,
        }
    }

    pub(crate) fn turns(&self) -> u32 {
        self.max_ticks / self.turn_ticks
    }
}

fn read_rom(json: &Object) -> Result<Rom, String> {
    let Some(value) = json.get("rom") else { return Ok(Rom::default()) };
    let name = value.as_str().ok_or("rom must be a string")?.trim_ascii();
    Rom::ALL.into_iter().find(|rom| rom.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        const SHOWN_RUNES: usize = 40;
        config::unknown_name(
            "rom",
            text::cut(name, SHOWN_RUNES),
            Rom::ALL.map(Rom::name).into_iter(),
        )
    })
}

/// Checks what no single key's bounds can.
fn check_relations(it: &Settings) -> Result<(), String> {
    Err(if !it.max_ticks.is_multiple_of(it.turn_ticks) {
        format!("maxTicks ({}) must be a multiple of turnTicks ({})", it.max_ticks, it.turn_ticks)
    } else if it.ball_speed_max_milli < it.ball_speed0_milli {
        format!("ballSpeedMaxMilli must be at least ballSpeed0Milli ({})", it.ball_speed0_milli)
    } else {
        return Ok(());
    })
}
