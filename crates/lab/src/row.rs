//! What is kept of an episode.

use std::borrow::Cow;
use std::collections::BTreeMap;

use cogcade_engine::{BySeat, Cause};
use cogcade_seats::{Recording, Usage};
use serde::{Deserialize, Serialize};

/// One episode: a line of `episodes.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub seed: i64,
    /// The episode's place among those of its seed.
    pub episode: usize,
    /// The policy that is measured. A league measures every seat, and so has none.
    pub policy: Option<String>,
    /// For one policy against a field, the seat that it holds.
    pub rotation: usize,
    /// That policy's score.
    pub score: Option<f64>,
    pub ticks: u32,
    /// The final hash, in hexadecimal.
    pub hash: String,
    pub seats: BySeat<SeatRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatRow {
    pub policy: String,
    /// Empty in a game without roles.
    pub role: Cow<'static, str>,
    pub score: f64,
    pub win: bool,
    /// Turns on which the seat was asked for an order. A baseline is never asked.
    pub asked: u32,
    /// How many of those fell back, by cause.
    pub fallbacks: BTreeMap<Cause, u32>,
    pub repairs: u32,
    pub usage: Usage,
}

/// An episode that was played, here or elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EpisodeResult {
    pub row: Row,
    /// Present for a loss that could not be played again, if recordings were asked for.
    pub recording: Option<Recording>,
    /// Why a seat fell back, if one did.
    pub fallback: Option<String>,
    /// The first value that was repaired, if any was.
    pub repair: Option<String>,
}
