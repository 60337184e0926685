//! What the evidence says.

use std::collections::BTreeMap;

use cogcade_engine::{BySeat, Cause, Seat};
use cogcade_seats::Usage;
use serde::Serialize;

use crate::schedule::Schedule;
use crate::stats::{Estimate, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub game: String,
    pub variant: String,
    pub schedule: Schedule,
    pub seeds: usize,
    pub episodes: usize,
    pub confidence: f64,
    pub method: Method,
    /// The least and the most that a score counts for.
    pub score_range: [f64; 2],
    /// In the order given; in a league, the best first.
    pub policies: Vec<Performance>,
    pub field: Option<Performance>,
    /// Each later policy against the first; in a league, each against the next below it.
    pub comparisons: Vec<Comparison>,
    /// For the second policy against the first. A league has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    pub losses: Vec<Loss>,
    /// The requests that this run sent to models, whether or not their episodes were counted.
    pub calls: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Performance {
    pub name: String,
    pub model: Option<String>,
    #[serde(flatten)]
    pub score: Estimate,
    /// How many of its seats' scores lay outside the range.
    pub clipped: u64,
    /// Rivals who tie share the win.
    pub win_rate: f64,
    pub episodes: u64,
    /// Turns on which it was asked for an order.
    pub asked: u64,
    pub fallback_rate: f64,
    pub fallbacks: BTreeMap<Cause, u64>,
    pub repairs: u64,
    pub usage: Usage,
    /// The mean score from each seat.
    pub seats: BySeat<f64>,
    pub roles: BTreeMap<String, Estimate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub policy: String,
    pub against: String,
    pub difference: Estimate,
    pub verdict: Verdict,
    /// How far the difference must be from zero for fallbacks not to explain it.
    pub fallback_margin: f64,
    /// True if more seeds would not help until fewer turns fall back.
    pub withheld: bool,
    /// About how many more seeds a verdict would take, where that can be told.
    pub more_seeds: Option<u64>,
    pub roles: BTreeMap<String, Estimate>,
    /// The difference on each seed.
    #[serde(skip)]
    pub(crate) by_seed: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    pub policy: String,
    pub seed: i64,
    pub seat: Seat,
    pub score: f64,
    /// The replay's path, if there is a folder.
    pub replay: Option<String>,
}
