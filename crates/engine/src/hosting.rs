//! The part of a config that governs the host rather than the game.

use std::time::Duration;

use crate::info::TICKS_PER_SECOND;
use crate::{Object, Value};

/// The keys of a config that a game never sees.
pub(crate) const HOST_KEYS: [&str; 2] = ["tokens", "player_connect_timeout_seconds"];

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
    pub wall_clock_budget: Duration,
    /// `None` waits for ever.
    pub lobby_timeout: Option<Duration>,
    pub pacing: Pacing,
}

impl Hosting {
    /// Checks that both of a model's attempts fit in a turn's budget.
    pub(crate) fn check_attempts(&self) -> Result<(), String> {
        let both = self.first_attempt + self.retry;
        if both <= self.turn_budget {
            return Ok(());
        }
        Err(format!("turnBudgetMs must be at least attempt1Ms + retryMs ({})", both.as_millis()))
    }
}

impl Default for Hosting {
    fn default() -> Hosting {
        let seconds = Duration::from_secs;
        Hosting {
            model: String::new(),
            max_output_tokens: 700,
            first_attempt: seconds(9),
            retry: seconds(5),
            turn_budget: seconds(16),
            turn_spacing: seconds(4),
            wall_clock_budget: seconds(660),
            lobby_timeout: Some(seconds(120)),
            pacing: Pacing::WhenReady,
        }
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

/// A duration from a count of milliseconds that may be negative.
pub fn millis(count: impl Into<i64>) -> Duration {
    Duration::from_millis(count.into().max(0).unsigned_abs())
}

/// The duration of a number of lobby ticks, which pass at the same rate in every game.
pub fn lobby_ticks(count: impl Into<i64>) -> Duration {
    millis(count.into().saturating_mul(1000) / i64::from(TICKS_PER_SECOND))
}

/// The time-out of a lobby for which 0 ticks means waiting for ever.
pub fn lobby_timeout(ticks: impl Into<i64>) -> Option<Duration> {
    Some(ticks.into()).filter(|&ticks| ticks > 0).map(lobby_ticks)
}
