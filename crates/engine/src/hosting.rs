//! The part of a config that governs the host rather than the game.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::Object;
use crate::wording::Wording;

/// The rate of every lobby, of a timed replay's clock, and of the games that run in real time.
pub const TICKS_PER_SECOND: u32 = 24;
/// The keys of a config that a game never sees.
pub(crate) const HOST_KEYS: [&str; 2] = ["tokens", "player_connect_timeout_seconds"];

/// The host's keys, as a config has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    /// The time for a model's first attempt, in milliseconds.
    #[schemars(range(min = 1000))]
    pub attempt1_ms: u32,
    /// The time for a model's second attempt, in milliseconds.
    #[schemars(range(min = 1000))]
    pub retry_ms: u32,
    /// The time for one turn's orders, in milliseconds. It cuts short any attempt that outlasts it.
    #[schemars(range(min = 1000))]
    pub turn_budget_ms: u32,
    /// The least time between two turns that call a model, in milliseconds.
    #[schemars(range(max = u32::MAX))]
    pub turn_spacing_ms: i64,
    /// A hosted episode is stopped after this long.
    #[schemars(range(min = 1))]
    pub wall_clock_budget_seconds: u32,
    /// How long the lobby waits for seats, at 24 ticks a second.
    pub lobby_join_timeout_ticks: i64,
    /// The longest reply that a model may give, in tokens.
    pub max_output_tokens: i32,
    /// Steps as soon as every seat is ready, rather than in real time.
    pub fast_mode: bool,
}

impl Timing {
    pub const USUAL: Timing = Timing {
        attempt1_ms: 9000,
        retry_ms: 5000,
        turn_budget_ms: 16_000,
        turn_spacing_ms: 4000,
        wall_clock_budget_seconds: 660,
        lobby_join_timeout_ticks: 2880,
        max_output_tokens: 700,
        fast_mode: true,
    };
}

impl Default for Timing {
    fn default() -> Timing {
        Timing::USUAL
    }
}

/// The model, the deadlines and the pace of a hosted episode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosting {
    /// Empty for the provider's default.
    pub model: String,
    pub max_output_tokens: u32,
    pub first_attempt: Duration,
    pub retry: Duration,
    pub turn_budget: Duration,
    pub turn_spacing: Duration,
    /// The same for turns on which only seats call models, each by itself.
    pub own_call_spacing: Duration,
    pub wall_clock_budget: Duration,
    /// `None` waits for ever.
    pub lobby_timeout: Option<Duration>,
    pub pacing: Pacing,
    pub wording: Wording,
}

impl Hosting {
    pub fn new(model: &str, timing: &Timing) -> Hosting {
        let millis = |count: i64| Duration::from_millis(count.max(0).unsigned_abs());
        let lobby_ticks = Some(timing.lobby_join_timeout_ticks).filter(|&ticks| ticks > 0);
        Hosting {
            model: model.to_owned(),
            max_output_tokens: timing.max_output_tokens.max(1).unsigned_abs(),
            first_attempt: millis(timing.attempt1_ms.into()),
            retry: millis(timing.retry_ms.into()),
            turn_budget: millis(timing.turn_budget_ms.into()),
            turn_spacing: millis(timing.turn_spacing_ms),
            own_call_spacing: millis(timing.turn_spacing_ms),
            wall_clock_budget: Duration::from_secs(timing.wall_clock_budget_seconds.into()),
            lobby_timeout: lobby_ticks
                .map(|ticks| millis(ticks.saturating_mul(1000) / i64::from(TICKS_PER_SECOND))),
            pacing: if timing.fast_mode { Pacing::WhenReady } else { Pacing::RealTime },
            wording: Wording::default(),
        }
    }
}

impl Default for Hosting {
    fn default() -> Hosting {
        Hosting::new("", &Timing::USUAL)
    }
}

/// When a hosted episode takes its next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    /// At the broadcast's rate.
    RealTime,
    /// As soon as every connected seat is ready, and at the broadcast's rate at the latest.
    WhenReady,
    /// Without waiting.
    FlatOut,
}

/// A config as a game may see it and a replay may hold it: with no token anywhere.
pub(crate) fn without_host_keys(mut config: Object) -> Object {
    config.retain(|key, _| !HOST_KEYS.contains(&key.as_str()));
    let slots = config.get_mut("slots").and_then(Value::as_array_mut).into_iter().flatten();
    slots.filter_map(Value::as_object_mut).for_each(|slot| drop(slot.shift_remove("token")));
    config
}
