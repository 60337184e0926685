//! Who the four heroes are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tuning::Tuning;
use crate::arena::HEIGHT;
use crate::geometry::{Point, point};
use crate::rules::heroes::{ACCELERATION, MAX_SPEED};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Knight,
    Archer,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Knight => "knight",
            Role::Archer => "archer",
        }
    }
}

/// All heroes fight on one side. A team only decides where one waits in the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub fn name(self) -> &'static str {
        match self {
            Team::Red => "red",
            Team::Blue => "blue",
        }
    }

    pub const fn base(self) -> Point {
        match self {
            Team::Red => point(186, HEIGHT / 2),
            Team::Blue => point(1049, HEIGHT / 2),
        }
    }
}

/// A hero's public name: its role, and how many lower seats have that role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Alias {
    pub role: Role,
    pub rank: u8,
}

const ALIASES: [[&str; 4]; 2] = [
    ["KNIGHT-alpha", "KNIGHT-beta", "KNIGHT-gamma", "KNIGHT-delta"],
    ["ARCHER-alpha", "ARCHER-beta", "ARCHER-gamma", "ARCHER-delta"],
];

impl Alias {
    pub fn name(self) -> &'static str {
        ALIASES[self.role as usize][usize::from(self.rank)]
    }
}

impl From<Alias> for &str {
    fn from(alias: Alias) -> &'static str {
        alias.name()
    }
}

impl TryFrom<String> for Alias {
    type Error = String;

    fn try_from(name: String) -> Result<Alias, String> {
        let of_role = |role| (0..4).map(move |rank| Alias { role, rank });
        let mut all = of_role(Role::Knight).chain(of_role(Role::Archer));
        all.find(|alias| alias.name() == name).ok_or(format!("{name:?} is no hero's alias"))
    }
}

impl std::fmt::Display for Alias {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// What the config settles about one hero.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub alias: Alias,
    pub team: Team,
    /// An index into [`PALETTE`]. It reaches the hash and the chrome, but not the picture.
    pub colour: u8,
    /// In units a tick, on each axis.
    pub top_speed: i32,
    pub acceleration: i32,
}

impl Part {
    /// A hero of the red team.
    pub fn new(alias: Alias, tuning: &Tuning) -> Part {
        let percent = if alias.role == Role::Archer { tuning.archer_speed_pct } else { 100 };
        let [top_speed, acceleration] = [MAX_SPEED, ACCELERATION].map(|it| it * percent / 100);
        Part { alias, team: Team::Red, colour: 0, top_speed, acceleration }
    }

    pub fn role(&self) -> Role {
        self.alias.role
    }
}

/// The colours that a slot may name.
pub const PALETTE: [&str; 16] = [
    "black",
    "gray",
    "white",
    "red",
    "pink",
    "dark brown",
    "brown",
    "orange",
    "yellow",
    "dark teal",
    "green",
    "lime",
    "dark navy",
    "blue",
    "light blue",
    "pale blue",
];
