//! How each seat is named and shown.

use cogcade_engine::{BySeat, Seat};
use serde::{Deserialize, Serialize};

pub const KEYS: [&str; 4] = ["red", "blue", "green", "yellow"];
const TEAMS: BySeat<Team> = BySeat([
    Team { key: KEYS[0], alias: "RED-alpha", corner: "top-left", colour: [232, 72, 72] },
    Team { key: KEYS[1], alias: "BLUE-alpha", corner: "top-right", colour: [66, 140, 245] },
    Team { key: KEYS[2], alias: "GREEN-alpha", corner: "bottom-left", colour: [60, 190, 105] },
    Team { key: KEYS[3], alias: "YELLOW-alpha", corner: "bottom-right", colour: [240, 190, 48] },
]);

#[derive(Clone, Copy)]
pub struct Team {
    pub key: &'static str,
    pub alias: &'static str,
    pub corner: &'static str,
    pub colour: [u8; 3],
}

impl Team {
    /// The seat's mark on a map of owners.
    pub fn letter(&self) -> char {
        self.alias.as_bytes()[0].into()
    }
}

pub fn team(seat: Seat) -> Team {
    TEAMS[seat]
}

pub fn alias(seat: Seat) -> &'static str {
    TEAMS[seat].alias
}

/// A seat, as a view names it.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Alias(pub Seat);

impl From<Alias> for &str {
    fn from(Alias(seat): Alias) -> &'static str {
        alias(seat)
    }
}

impl TryFrom<String> for Alias {
    type Error = String;

    fn try_from(name: String) -> Result<Alias, String> {
        let seat = Seat::ALL.into_iter().find(|&seat| alias(seat) == name);
        seat.map(Alias).ok_or_else(|| format!("{name:?} is not an alias"))
    }
}
