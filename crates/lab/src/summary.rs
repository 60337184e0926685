//! What the evidence says.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cogcade_engine::{BySeat, Cause, Seat};
use cogcade_seats::Usage;
use serde::Serialize;

use crate::row::{RefusedReply, Row};
use crate::schedule::Schedule;
use crate::stats::{Estimate, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    /// Within the tolerance that was asked for.
    Equal,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub game: String,
    pub variant: String,
    pub schedule: Schedule,
    pub strict: bool,
    /// The digest of the rules text that replaced the game's own.
    pub briefing: Option<String>,
    pub seeds: usize,
    /// How many of them were played from one seat.
    pub one_seat_seeds: usize,
    pub episodes: usize,
    pub confidence: f64,
    pub method: Method,
    /// The least and the most that a score counts for.
    pub score_range: [f64; 2],
    /// In the order given; in a league, the best first.
    pub policies: Vec<Performance>,
    /// All the policies of the field together.
    pub field: Option<Performance>,
    /// What each of those is.
    pub field_policies: Vec<FieldPolicy>,
    /// Each later policy against the first. A league has every pair, the nearest in rank first.
    pub comparisons: Vec<Comparison>,
    /// For the second policy against the first. A league has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    pub losses: Vec<Loss>,
    /// The requests that this run sent to models, whether or not their episodes were counted.
    pub calls: u64,
    /// What they cost, if prices were given.
    pub dollars: Option<f64>,
    #[serde(skip)]
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldPolicy {
    pub name: String,
    pub spec: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Performance {
    pub name: String,
    /// What it is, as `--policy` takes it.
    pub spec: Option<String>,
    pub model: Option<String>,
    #[serde(flatten)]
    pub score: Estimate,
    /// How many of its seats' scores lay outside the range.
    pub clipped: u64,
    /// Rivals who tie share the win.
    pub win_rate: f64,
    pub episodes: u64,
    /// Those that it ended under strict conditions. Each counts as the lowest score.
    pub unscored: u64,
    /// Turns on which it was asked for an order.
    pub asked: u64,
    pub fallback_rate: f64,
    pub fallbacks: BTreeMap<Cause, u64>,
    pub repairs: u64,
    /// `None` if it gave no reply.
    pub refusals: Option<Refusals>,
    pub usage: Usage,
    /// The mean score from each seat that it has held.
    pub seats: BySeat<Option<f64>>,
    pub roles: BTreeMap<String, Estimate>,
    /// The commonest first.
    pub endings: Vec<Ending>,
    /// Only a folder has what it takes to tell.
    pub orders: Option<OrderMix>,
    #[serde(skip)]
    pub(crate) prompt: Option<String>,
}

/// What a league that repairs nothing would refuse.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusals {
    pub replies: u64,
    pub refused_replies: u64,
    pub reply_rate: f64,
    /// Those in which it gave any reply.
    pub episodes: u64,
    /// Those with a refused reply, or with a turn that had none.
    pub refused_episodes: u64,
    pub episode_rate: f64,
    pub first: Option<Refusal>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Refusal {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub reply: RefusedReply,
}

impl Refusals {
    /// Counts an episode in which the policy held these seats.
    pub(crate) fn add(&mut self, row: &Row, seats: &[Seat]) {
        let (given_before, refused_before) = (self.replies, self.refused_replies);
        for &seat in seats {
            let Some(replies) = &row.seats[seat].replies else { continue };
            self.replies += u64::from(replies.given);
            self.refused_replies += u64::from(replies.refused);
            if self.first.is_none() {
                let place = Place { seed: row.seed, episode: row.episode, seat };
                self.first = replies.first.clone().map(|reply| Refusal { place, reply });
            }
        }
        if self.replies > given_before {
            self.episodes += 1;
            let missed_turn =
                |&it: &Seat| row.seats[it].forfeit || !row.seats[it].fallbacks.is_empty();
            self.refused_episodes +=
                u64::from(self.refused_replies > refused_before || seats.iter().any(missed_turn));
            self.reply_rate = self.refused_replies as f64 / self.replies as f64;
            self.episode_rate = self.refused_episodes as f64 / self.episodes as f64;
        }
    }
}

/// A seat in one of a run's episodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub seed: i64,
    pub episode: usize,
    pub seat: Seat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Won,
    Lost,
    KnockedOut,
    /// It ended the episode, under strict conditions.
    Forfeited,
    /// Another policy did.
    CutShort,
}

/// The episodes that ended in one way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub fate: Fate,
    /// The results' `endRule`. It is empty for the rows of version 0.1.
    pub rule: String,
    pub episodes: u64,
    pub mean_ticks: f64,
    /// When it was knocked out, in those of these episodes that its [`OrderMix`] covers.
    pub mean_out_tick: Option<f64>,
}

/// The kinds of order that a policy gave as its games went on.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct OrderMix {
    /// How many of its episodes were looked at.
    pub episodes: u64,
    /// In the order of play.
    pub turns: Vec<TurnMix>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TurnMix {
    pub wave: Option<u32>,
    pub turn: u32,
    /// How many orders there were of each kind. A turn that fell back is a `fallback`.
    pub kinds: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub policy: String,
    pub against: String,
    pub difference: Estimate,
    pub verdict: Verdict,
    /// The difference that is too small to matter, if one was named.
    pub equal_within: Option<f64>,
    /// How much of the difference fallbacks, and episodes that others cut short, could explain.
    pub fallback_margin: f64,
    /// True if more seeds would not help until there are fewer of those.
    pub withheld: bool,
    /// About how many more seeds a verdict would take, where that can be told.
    pub more_seeds: Option<u64>,
    pub roles: BTreeMap<String, Estimate>,
    /// The seeds on which the policy fell furthest behind the other, the worst first.
    pub worst_seeds: Vec<WorstSeed>,
    /// The difference on each seed.
    #[serde(skip)]
    pub(crate) by_seed: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorstSeed {
    /// Where the policy scored least on that seed.
    #[serde(flatten)]
    pub place: Place,
    /// The episode in which the other had that seat; in a league, the same one.
    pub against_episode: usize,
    /// The two policies' means on that seed.
    pub score: f64,
    pub against_score: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    pub policy: String,
    #[serde(flatten)]
    pub place: Place,
    pub score: f64,
    /// The replay's path, if there is a folder.
    pub replay: Option<String>,
}
