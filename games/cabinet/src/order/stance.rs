//! An order, and its form on the wire.

use std::borrow::Cow;

use cogcade_engine::text::NOTE_RUNES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::geometry::{Side, in_cu};
use crate::rules::BallId;

pub const FULL_AGGRESSION: u8 = u8::MAX;
pub const LONGEST_LEAD: u8 = 48;
pub const SAY_RUNES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Guard,
    Aim,
    Camp,
    Catch,
    Chase,
}

impl Mode {
    pub const ALL: [Mode; 5] = [Mode::Guard, Mode::Aim, Mode::Camp, Mode::Catch, Mode::Chase];

    pub fn name(self) -> &'static str {
        ["guard", "aim", "camp", "catch", "chase"][self as usize]
    }
}

/// The part of an order that the autopilot follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stance {
    pub mode: Mode,
    pub target: Option<BallId>,
    pub aim_at: Option<Side>,
    pub post: i32,
    pub lead_ticks: u8,
    pub aggression: u8,
}

impl Stance {
    pub const DEFAULT: Stance = Stance {
        mode: Mode::Guard,
        target: None,
        aim_at: None,
        post: 0,
        lead_ticks: 12,
        aggression: 204,
    };

    pub fn target_name(&self) -> &'static str {
        self.target.map_or("any", BallId::name)
    }

    pub fn aim_name(&self) -> &'static str {
        self.aim_at.map_or("none", Side::alias)
    }

    pub fn aggression_share(&self) -> f64 {
        f64::from(self.aggression) / f64::from(FULL_AGGRESSION)
    }

    /// The rival that the autopilot tries to send balls to.
    pub fn victim(&self) -> Option<Side> {
        self.aim_at.filter(|_| matches!(self.mode, Mode::Aim | Mode::Chase | Mode::Catch))
    }
}

impl Default for Stance {
    fn default() -> Stance {
        Stance::DEFAULT
    }
}

/// A rival named by where it sits, so that the same order suits every side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    PlusAlong = 1,
    Opposite,
    MinusAlong,
}

impl Bearing {
    pub const ALL: [Bearing; 3] = [Bearing::PlusAlong, Bearing::Opposite, Bearing::MinusAlong];

    pub fn name(self) -> &'static str {
        match self {
            Bearing::PlusAlong => "plus_along",
            Bearing::Opposite => "opposite",
            Bearing::MinusAlong => "minus_along",
        }
    }

    pub fn seen_from(self, side: Side) -> Side {
        side.after(self as usize)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(into = "Reply")]
#[schemars(with = "Reply", !into)]
pub struct Order {
    pub(crate) stance: Stance,
    /// Stands in for the stance's `aim_at` until it is known whose order this is.
    pub(crate) bearing: Option<Bearing>,
    pub(crate) note: String,
    pub(crate) say: Cow<'static, str>,
}

impl From<Stance> for Order {
    fn from(stance: Stance) -> Order {
        Order { stance, ..Order::default() }
    }
}

/// What a cabinet's autopilot does until the next turn.
#[derive(Serialize, JsonSchema)]
#[schemars(extend("required" = []))]
struct Reply {
    /// Your reasoning, for spectators.
    #[schemars(length(max = NOTE_RUNES), extend("default" = ""))]
    note: String,
    /// How the bar meets a ball.
    #[schemars(extend("default" = Stance::DEFAULT.mode))]
    stance: Mode,
    /// The ball to play whenever it is bound for your line.
    #[schemars(extend("enum" = ["any", "B1", "B2", "B3"], "default" = "any"))]
    target_ball: &'static str,
    /// The rival to send balls to, by colour or by where it sits.
    #[schemars(extend("default" = "none", "enum" = [
        "none", "RED", "BLUE", "GREEN", "YELLOW", "plus_along", "opposite", "minus_along",
    ]))]
    aim_at: &'static str,
    /// Where the bar camps, measured from the middle of your side.
    #[schemars(range(min = -43, max = 43), extend("default" = 0))]
    post: f64,
    /// How early the bar heads for a ball's arrival, and how gently it moves.
    #[schemars(range(max = LONGEST_LEAD), extend("default" = Stance::DEFAULT.lead_ticks))]
    lead_ticks: u8,
    /// How far a camper leaves its post, and how long a caught ball is held.
    #[schemars(range(min = 0, max = 1), extend("default" = Stance::DEFAULT.aggression_share()))]
    aggression: f64,
    /// A taunt, shown to spectators.
    #[schemars(length(max = SAY_RUNES), extend("default" = ""))]
    say: Cow<'static, str>,
}

impl From<Order> for Reply {
    fn from(Order { stance, bearing, note, say }: Order) -> Reply {
        Reply {
            note,
            stance: stance.mode,
            target_ball: stance.target_name(),
            aim_at: bearing.map_or(stance.aim_name(), Bearing::name),
            post: in_cu(stance.post),
            lead_ticks: stance.lead_ticks,
            aggression: stance.aggression_share(),
            say,
        }
    }
}
