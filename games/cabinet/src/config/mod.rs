//! Reading and checking a config.

mod header;
mod settings;

use std::ops::{Deref, RangeInclusive};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cogcade_engine::config::{self, Origin};
use cogcade_engine::hosting::{Hosting, Pacing, lobby_timeout, millis};
use cogcade_engine::{BySeat, Object, SEATS, Value, text};
pub use settings::Rom;
use settings::Settings;

use crate::geometry::{BRICK_COLUMNS, CU};
use crate::rules::{
    ALL_LIVES_SCORE, CHIP_SCORE, CROWN_SCORE, KNOCKOUT_SCORE, Physics, SAVE_SCORE, in_points,
};

/// The limit on each phase of an episode: over eleven hours at the broadcast's rate.
const MOST_TICKS: i64 = 1_000_000;

/// The keys for which the game takes more than the published schema offers a league.
const WIDER_BOUNDS: [(&str, RangeInclusive<i64>); 7] = [
    ("maxTicks", 1..=MOST_TICKS),
    ("startWaitTicks", -MOST_TICKS..=MOST_TICKS),
    ("gameOverTicks", -MOST_TICKS..=MOST_TICKS),
    ("turnTicks", 1..=MOST_TICKS),
    ("attempt1Ms", 1000..=u32::MAX as i64),
    ("retryMs", 1000..=u32::MAX as i64),
    ("wallClockBudgetSeconds", 1..=u32::MAX as i64),
];
/// And those for which it takes whatever their type holds.
const UNBOUNDED: [&str; 8] = [
    "seed",
    "speed",
    "minPlayers",
    "maxGames",
    "lobbyJoinTimeoutTicks",
    "turnBudgetMs",
    "turnSpacingMs",
    "maxOutputTokens",
];

static ACCEPTED: LazyLock<Value> = LazyLock::new(|| {
    let mut schema = config::schema_of::<Settings>();
    for (key, bounds) in WIDER_BOUNDS {
        schema["properties"][key]["minimum"] = (*bounds.start()).into();
        schema["properties"][key]["maximum"] = (*bounds.end()).into();
    }
    for key in UNBOUNDED {
        schema["properties"][key] = Object::new().into();
    }
    schema
});

/// Checked settings, which any number of episodes share, and one episode's seed.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) seed: i64,
    settings: Arc<Settings>,
    origin: Origin,
}

impl Deref for Config {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Config {
    pub(crate) fn physics(&self) -> Physics {
        let speed = |milli| milli * (CU / 1000);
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

impl cogcade_engine::Config for Config {
    const UNLISTED_KEYS: &'static [&'static str] = &["numAgents"];

    fn schema() -> Value {
        let mut schema = config::schema_of::<Settings>();
        let set_by_rom = Rom::ALL.into_iter().flat_map(Rom::preset).map(|(key, _)| key);
        for key in set_by_rom.chain(["players".into()]) {
            if let Some(property) = schema["properties"][&key].as_object_mut() {
                property.shift_remove("default");
            }
        }
        schema["required"] = ["players"].into();
        schema
    }

    fn resolve(json: &Object, origin: Origin) -> Result<Config, String> {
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
        Ok(Config { seed: settings.seed, settings: Arc::new(settings), origin })
    }

    fn seed(&self) -> i64 {
        self.seed
    }

    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
    }

    /// Never empty and never repeated, since the original refuses a replay with such joins.
    fn names(&self) -> BySeat<String> {
        let mut names = BySeat::<String>::default();
        for index in 0..SEATS {
            let given =
                self.players.get(index).map(|it| &it.name).filter(|it| !it.trim().is_empty());
            let wanted = given.cloned().unwrap_or_else(|| match self.origin {
                Origin::Live => format!("Player{}", index + 1),
                // A seat that joined goes by the name in its join.
                Origin::Replay => format!("Baseline ({})", index + 1),
            });
            let (mut name, mut copy) = (wanted.clone(), 1);
            while names.0.contains(&name) {
                copy += 1;
                name = format!("{wanted} ({copy})");
            }
            names.0[index] = name;
        }
        names
    }

    fn hosting(&self) -> Hosting {
        Hosting {
            model: self.model.clone(),
            max_output_tokens: self.max_output_tokens.max(1).cast_unsigned(),
            first_attempt: millis(self.attempt1_ms),
            retry: millis(self.retry_ms),
            turn_budget: millis(self.turn_budget_ms),
            turn_spacing: millis(self.turn_spacing_ms),
            wall_clock_budget: Duration::from_secs(self.wall_clock_budget_seconds.into()),
            lobby_timeout: lobby_timeout(self.lobby_join_timeout_ticks),
            pacing: if self.fast_mode { Pacing::WhenReady } else { Pacing::RealTime },
        }
    }

    /// A ball can rattle between a bar and the wall for a save on every tick, so the true ceiling is
    /// in the thousands. This one is for a winner who takes every rival life and a rival's bricks.
    fn score_range(&self) -> RangeInclusive<f64> {
        const TICKS_FOR_A_SAVE: u32 = 48;
        let rival_lives = (SEATS as i64 - 1) * i64::from(self.starting_lives);
        let bricks = BRICK_COLUMNS as i64 * i64::from(self.brick_rows);
        let saves = i64::from(self.max_ticks / TICKS_FOR_A_SAVE * u32::from(self.ball_count));
        let earned = KNOCKOUT_SCORE * rival_lives + CHIP_SCORE * bricks + SAVE_SCORE * saves;
        0.0..=in_points(ALL_LIVES_SCORE + CROWN_SCORE + earned)
    }

    fn header(&self) -> String {
        header::write(self)
    }
}
