//! The replies that a league takes when it repairs nothing.

use cogcade_engine::reply::quoted;
use cogcade_engine::{Object, Value};

use super::stance::{LONGEST_LEAD, Mode};
use crate::geometry::{Side, TRAVEL, in_cu};
use crate::rules::{BallId, Board};

pub fn refusal(reply: &Object, board: &Board, side: Side) -> Option<String> {
    let fault = reply.iter().find_map(|(key, value)| {
        let Some((is_met, demand)) = rule(key, value, board, side) else {
            return Some(format!("the key {} is unknown", quoted(&key.as_str().into())));
        };
        (!is_met).then(|| format!("{key} must be {demand}, not {}", quoted(value)))
    });
    fault.or_else(|| (!reply.contains_key("stance")).then(|| "stance is missing".into()))
}

/// Whether the value suits the key, and what would.
fn rule(key: &str, value: &Value, board: &Board, side: Side) -> Option<(bool, &'static str)> {
    let is_within = |low: f64, high: f64| value.as_f64().is_some_and(|it| low <= it && it <= high);
    Some(match key {
        "stance" => {
            let is_allowed = |mode: Mode| mode != Mode::Catch || board.physics.can_catch;
            let is_met = Mode::ALL.into_iter().any(|it| is_allowed(it) && value == it.name());
            (is_met, "guard, aim, camp, chase or, in a game with catching, catch")
        }
        "target_ball" => {
            let mut balls = BallId::ALL.into_iter().zip(board.balls.iter());
            let is_live = balls.any(|(id, ball)| ball.is_live() && value == id.name());
            (is_live || value == "any", "any or the id of a live ball")
        }
        "aim_at" => {
            let is_rival = side.rivals().iter().any(|&it| !board.is_out(it) && value == it.alias());
            (
                is_rival || value == "none",
                "none or the upper-case colour of a rival that is not out",
            )
        }
        "post" => (is_within(-in_cu(TRAVEL), in_cu(TRAVEL)), "a number from -43 to 43"),
        "lead_ticks" => {
            let is_met = value.as_u64().is_some_and(|ticks| ticks <= LONGEST_LEAD.into());
            (is_met, "an integer from 0 to 48")
        }
        "aggression" => (is_within(0.0, 1.0), "a number from 0 to 1"),
        "note" | "say" => (value.is_string(), "a string"),
        _ => return None,
    })
}
