//! What the evidence says.

use std::collections::BTreeMap;
use std::path::Path;

use cogcade_engine::{BySeat, Cause, Seat};
use cogcade_seats::Usage;
use serde::Serialize;

use crate::folder::loss_path;
use crate::identity::Schedule;
use crate::plan::Plan;
use crate::stats::{Estimate, Method, RISK};
use crate::tally::{Series, Tally};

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
    /// In the order given; in a league, the best first.
    pub policies: Vec<Performance>,
    pub field: Option<Performance>,
    /// Each later policy against the first; in a league, each against the next below it.
    pub comparisons: Vec<Comparison>,
    /// For the second policy against the first. A league has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Performance {
    pub name: String,
    pub model: Option<String>,
    #[serde(flatten)]
    pub score: Estimate,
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

pub(crate) struct Judge<'a> {
    pub plan: &'a Plan,
    pub tally: &'a Tally,
    pub method: Method,
}

impl Judge<'_> {
    pub fn summary(&self, folder: Option<&Path>) -> Summary {
        let (identity, seeds) = (self.plan.identity(), self.tally.seeds.len());
        let is_league = identity.schedule == Schedule::League;
        let mut listed: Vec<_> =
            (0..self.plan.measured()).map(|policy| (policy, self.performance(policy))).collect();
        if is_league {
            listed.sort_by(|(_, one), (_, other)| other.score.mean.total_cmp(&one.score.mean));
        }
        let (order, policies): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let compare = |pair: &[usize]| {
            if is_league {
                // The ranking chose the pair, so the risk is shared among all possible pairs.
                let pairs = order.len() * (order.len() - 1) / 2;
                self.comparison(pair[0], pair[1], RISK / pairs as f64)
            } else {
                self.comparison(pair[1], 0, self.tally.risk_per_comparison())
            }
        };
        let comparisons: Vec<_> = order.windows(2).map(compare).collect();
        Summary {
            game: identity.game.clone(),
            variant: identity.variant.clone(),
            schedule: identity.schedule,
            seeds,
            episodes: seeds * self.plan.episodes_per_seed(),
            confidence: 1.0 - RISK,
            method: self.method,
            policies,
            field: identity.field.as_ref().map(|_| self.performance(self.plan.measured())),
            verdict: comparisons.first().filter(|_| !is_league).map(|it| it.verdict),
            comparisons,
            losses: order.iter().flat_map(|&policy| self.losses(policy, folder)).collect(),
        }
    }

    fn performance(&self, policy: usize) -> Performance {
        let (record, fingerprint) = (&self.tally.records[policy], self.plan.fingerprint(policy));
        let estimate = |it: &Series| self.tally.sample(&it.seeds).estimate(self.method, RISK);
        Performance {
            name: fingerprint.name.clone(),
            model: fingerprint.model.clone(),
            score: estimate(&record.scores),
            win_rate: record.wins.get(),
            episodes: record.episodes,
            asked: record.asked,
            fallback_rate: record.fallback_rate(),
            fallbacks: record.fallbacks.clone(),
            repairs: record.repairs,
            usage: record.usage,
            seats: record.seats.map(|mean| mean.get()),
            roles: record.roles.iter().map(|(role, it)| (role.clone(), estimate(it))).collect(),
        }
    }

    fn comparison(&self, policy: usize, against: usize, risk: f64) -> Comparison {
        let (own, other) = (&self.tally.records[policy], &self.tally.records[against]);
        let differences = own.scores.minus(&other.scores);
        let sample = self.tally.sample(&differences);
        let difference = sample.estimate(self.method, risk);
        let margin = self.tally.fallback_margin(policy, against);
        let verdict = match difference {
            Estimate { low, .. } if low > margin => Verdict::Better,
            Estimate { high, .. } if high < -margin => Verdict::Worse,
            _ => Verdict::Undecided,
        };
        let withheld =
            verdict == Verdict::Undecided && margin > 0.0 && difference.mean.abs() <= margin;
        let more_seeds = (verdict == Verdict::Undecided && !withheld).then(|| {
            let mut beyond_margin = differences.clone();
            beyond_margin.iter_mut().for_each(|it| it.value -= margin.copysign(difference.mean));
            self.tally.sample(&beyond_margin).seeds_wanted(self.method, risk)
        });
        let roles = own.roles.iter().zip(other.roles.values()).map(|((role, own), other)| {
            (role.clone(), self.tally.sample(&own.minus(other)).estimate(self.method, risk))
        });
        Comparison {
            policy: self.plan.fingerprint(policy).name.clone(),
            against: self.plan.fingerprint(against).name.clone(),
            difference,
            verdict,
            fallback_margin: margin,
            withheld,
            more_seeds: more_seeds.flatten(),
            roles: roles.collect(),
            by_seed: differences.iter().map(|it| it.value).collect(),
        }
    }

    fn losses(&self, policy: usize, folder: Option<&Path>) -> impl Iterator<Item = Loss> {
        self.tally.records[policy].defeats.iter().map(move |defeat| Loss {
            policy: self.plan.fingerprint(policy).name.clone(),
            seed: defeat.seed,
            seat: defeat.seat,
            score: defeat.score,
            replay: folder
                .map(|folder| loss_path(folder, (defeat.seed, defeat.episode)))
                .filter(|path| path.exists())
                .map(|path| path.display().to_string()),
        })
    }
}
