//! Where in its course an episode stands.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Lobby,
    Playing,
    GameOver,
}

impl Phase {
    /// The phase as hashes and event rows hold it.
    #[inline]
    pub const fn number(self) -> u8 {
        match self {
            Phase::Lobby => 0,
            Phase::Playing => 1,
            Phase::GameOver => 2,
        }
    }
}

/// A moment at which seats give orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The round that the turn belongs to, from 1, in a game whose turn numbers start over.
    pub wave: Option<u32>,
    /// The `turn` of the game's views and records.
    pub number: u32,
}
