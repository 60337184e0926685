//! The config's numbers, each with its default, its bounds and its meaning.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arena::march::Course;
use crate::arena::{HEIGHT, INSIDE_X};
use crate::geometry::{Point, point};

macro_rules! tuning {
    ($($(#[$about:meta])* $key:ident = $default:literal in $min:literal..=$max:literal,)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub struct Tuning {
            $($(#[$about])* #[schemars(range(min = $min, max = $max))] pub $key: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Tuning {
                Tuning { $($key: $default,)* }
            }
        }
    };
}

// A replay header lists the keys from `zombieHp` on in this order.
tuning! {
    /// The number of seats.
    #[serde(rename = "num_agents")]
    num_agents = 4 in 4..=4,
    /// The heroes that a wave needs.
    min_players = 4 in 4..=4,
    /// A hero's lives in a wave.
    lives = 1 in 1..=1,
    /// A hero's hit points.
    hit_points = 1 in 1..=1,
    /// The length of a wave, at 24 ticks a second.
    max_ticks = 2304 in 240..=7200,
    /// The number of waves.
    max_games = 2 in 1..=4,
    /// Ticks from one order to the next.
    turn_ticks = 96 in 1..=2304,
    /// The countdown before a wave.
    start_wait_ticks = 120 in 0..=2400,
    /// The pause after a wave.
    game_over_ticks = 72 in 1..=720,
    /// A zombie's hit points.
    zombie_hp = 2 in 1..=8,
    /// A zombie's speed, in 256ths of a pixel a tick.
    zombie_speed = 384 in 1..=2048,
    /// A hero within this many pixels of a zombie dies.
    zombie_reach = 26 in 1..=200,
    /// A zombie chases a hero within this many pixels.
    zombie_lunge_px = 90 in 0..=600,
    /// A zombie stuck for this long walks sideways.
    zombie_stuck_ticks = 24 in 1..=240,
    /// The line on which zombies enter.
    zombie_spawn_x = 1178 in 0..=1234,
    /// The line that no zombie may reach.
    gate_x = 40 in 1..=600,
    /// Zombies in a thousand ticks, at the start of a wave.
    spawn_start_per_mille = 12 in 0..=1000,
    /// Zombies in a thousand ticks, at the most.
    spawn_max_per_mille = 50 in 0..=1000,
    /// Ticks until the spawn rate is at its highest.
    spawn_saturate_ticks = 1920 in 1..=7200,
    /// No zombie enters while this many are alive.
    spawn_cap_alive = 40 in 1..=64,
    /// The length of a mace's wedge, in pixels.
    knight_reach = 52 in 1..=400,
    /// Half the wedge's angle, in 256ths of a turn.
    knight_arc_brads = 32 in 1..=63,
    /// The damage of a swing.
    knight_damage = 2 in 1..=8,
    /// Ticks from the end of a swing to the next.
    knight_cooldown = 18 in 1..=240,
    /// The length of a swing.
    swing_ticks = 4 in 1..=48,
    /// An archer's speed, in percent of a knight's.
    archer_speed_pct = 85 in 1..=200,
    /// An arrow's speed, in 256ths of a pixel a tick.
    arrow_speed = 3072 in 1..=8192,
    /// An archer shoots at zombies within this many pixels.
    arrow_range = 528 in 1..=2000,
    /// How long an arrow flies.
    arrow_life_ticks = 44 in 1..=480,
    /// The damage of an arrow.
    arrow_damage = 1 in 1..=8,
    /// Ticks between arrows.
    arrow_cooldown = 12 in 1..=240,
    /// An arrow hits a zombie within this many pixels of its path.
    arrow_hit_radius = 14 in 1..=200,
    /// How far from its zombie an archer stands under `focus`.
    archer_range = 460 in 1..=2000,
    /// How far from the leader an archer stands under `intercept`.
    role_standoff = 300 in 0..=2000,
    /// How far from the leader a hero stands under `screen`.
    screen_standoff = 120 in 0..=2000,
    /// A `phalanx` archer falls back from a zombie within this many pixels.
    archer_panic_px = 150 in 0..=2000,
    /// A zombie with a shorter walk than this to the gate is a close call.
    close_call_px = 200 in 0..=2000,
    /// The kills that lasting a whole wave is worth.
    clear_bonus = 20 in 0..=1000,
    /// The kills, for each wave, that make a full score.
    round_target = 90 in 1..=1000,
    /// Thousandths of a point shared out among the seats by their kills.
    credit_epsilon_per_mille = 4 in 0..=999,
    /// Ticks from one assault by packs to the next, or 0 for zombies that come one by one. Packs
    /// need game version 2.
    pack_ticks = 0 in 0..=2304,
    /// The most packs in one assault, each at its own gap in the east wall.
    packs_at_once = 4 in 1..=6,
    /// How long before it enters a pack is announced.
    pack_warning_ticks = 192 in 0..=960,
    /// Unless this is 0, a zombie that is through the east wall rushes the gate at this speed. It
    /// chases nobody, and only arrows hurt it. Rushing needs game version 2.
    zombie_rush_speed = 0 in 0..=2048,
    /// The line on which heroes start a wave. Any but the default needs game version 2.
    hero_start_x = 186 in 16..=1218,
}

impl Tuning {
    /// The keys that a replay header of game version 1 leaves out.
    pub const VERSION_2_KEYS: [&str; 5] =
        ["packTicks", "packsAtOnce", "packWarningTicks", "zombieRushSpeed", "heroStartX"];

    pub fn version(&self) -> u32 {
        let starts_elsewhere = self.hero_start_x != Tuning::default().hero_start_x;
        if self.has_packs() || self.zombie_rush_speed > 0 || starts_elsewhere { 2 } else { 1 }
    }

    #[inline]
    pub fn has_packs(&self) -> bool {
        self.pack_ticks > 0
    }

    #[inline]
    pub fn rushes_at(&self, at: Point) -> bool {
        self.zombie_rush_speed > 0 && at.x < INSIDE_X
    }

    #[inline]
    pub fn zombie_speed_at(&self, at: Point) -> i32 {
        if self.rushes_at(at) { self.zombie_rush_speed } else { self.zombie_speed }
    }

    pub fn course(&self) -> Course {
        Course { gate_x: self.gate_x, spawn_x: self.zombie_spawn_x, keeps_lanes: self.has_packs() }
    }

    /// The middle of the gate.
    pub fn gate(&self) -> Point {
        point(self.gate_x, HEIGHT / 2)
    }

    /// Zombies in a thousand ticks, at some time into a wave.
    #[inline]
    pub fn spawn_rate(&self, elapsed: u32) -> i32 {
        let ramp = i64::from(self.spawn_saturate_ticks);
        let rise = i64::from(self.spawn_max_per_mille - self.spawn_start_per_mille);
        self.spawn_start_per_mille + (rise * ramp.min(elapsed.into()) / ramp) as i32
    }

    /// The number of turns in a wave, as views count them.
    pub fn turns(&self) -> u32 {
        (self.max_ticks / self.turn_ticks).max(1) as u32
    }

    /// The team's score, in thousandths.
    pub fn score_per_mille(&self, kills: u32, waves_cleared: u32) -> i64 {
        let full = i64::from(self.max_games) * i64::from(self.round_target);
        let earned = i64::from(kills) + i64::from(self.clear_bonus) * i64::from(waves_cleared);
        1000 * earned.min(full) / full
    }
}
