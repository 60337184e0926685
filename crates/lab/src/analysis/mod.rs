//! From a tally to verdicts.

#[cfg(test)]
mod tests;

use std::path::Path;

use crate::folder::loss_path;
use crate::schedule::Schedule;
use crate::stats::{Design, Method, RISK, Sample};
use crate::summary::{Comparison, Loss, Performance, Summary, Verdict};
use crate::tally::{PolicyTotals, Series, Tally};

/// A look goes over every seed, so looks grow rarer as seeds pile up.
const LOOKS_PER_DOUBLING: usize = 64;

pub(crate) struct Analysis<'a> {
    tally: &'a Tally,
    design: Design,
    method: Method,
    /// The risk that all the comparisons share.
    risk: f64,
}

impl<'a> Analysis<'a> {
    pub fn new(tally: &'a Tally, design: Design) -> Self {
        let (method, risk) = design.test(tally.seeds.len());
        Analysis { tally, design, method, risk }
    }

    /// True if every comparison has a verdict, and this is a moment to stop.
    pub fn is_decided(&self) -> bool {
        let seeds = self.tally.seeds.len();
        let is_look = seeds.is_multiple_of((seeds / LOOKS_PER_DOUBLING).next_power_of_two());
        seeds > 0
            && (is_look || self.method == Method::Fixed)
            && self.pairs().into_iter().all(|(policy, against)| {
                self.verdict(&self.difference(policy, against), self.margin(policy, against))
                    != Verdict::Undecided
            })
    }

    pub fn summary(&self, folder: Option<&Path>) -> Summary {
        let Tally { identity, range, seeds, .. } = self.tally;
        let order = self.order();
        let comparisons: Vec<_> = self
            .pairs()
            .into_iter()
            .map(|(policy, other)| self.comparison(policy, other))
            .collect();
        Summary {
            game: identity.game.clone(),
            variant: identity.variant.clone(),
            schedule: identity.schedule,
            seeds: seeds.len(),
            episodes: seeds.len() * identity.episodes_per_seed(),
            confidence: 1.0 - RISK,
            method: self.method,
            score_range: [*range.start(), *range.end()],
            policies: order.iter().map(|&policy| self.performance(policy)).collect(),
            field: identity.field.as_ref().map(|_| self.performance(identity.measured())),
            verdict: comparisons.first().filter(|_| !self.is_league()).map(|it| it.verdict),
            comparisons,
            losses: order.iter().flat_map(|&policy| self.losses(policy, folder)).collect(),
            calls: 0,
        }
    }

    fn is_league(&self) -> bool {
        self.tally.identity.schedule == Schedule::League
    }

    /// The policies as they were given, or in a league the best first.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.tally.identity.measured()).collect();
        if self.is_league() {
            let means: Vec<_> = order.iter().map(|&policy| self.scores(policy).mean).collect();
            order.sort_by(|&one, &other| means[other].total_cmp(&means[one]));
        }
        order
    }

    /// Each policy that is compared, and what with.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let pair = |it: &[usize]| if self.is_league() { (it[0], it[1]) } else { (it[1], 0) };
        self.order().windows(2).map(pair).collect()
    }

    /// One comparison's share of a risk. A league's ranking could have chosen any pair.
    fn share(&self, risk: f64) -> f64 {
        let policies = self.tally.identity.measured();
        risk / if self.is_league() { policies * (policies - 1) / 2 } else { policies - 1 } as f64
    }

    fn sample(&self, series: &Series) -> Sample {
        Sample::scores(&series.by_seed, &self.tally.range)
    }

    fn scores(&self, policy: usize) -> Sample {
        self.sample(&self.tally.totals[policy].scores)
    }

    fn difference(&self, policy: usize, against: usize) -> Sample {
        self.scores(policy).minus(&self.scores(against))
    }

    /// How much of the difference between two policies fallbacks could have made: each share of
    /// turns that fell back, the field's included, is taken to move that share of the range.
    fn margin(&self, policy: usize, against: usize) -> f64 {
        let Tally { totals, range, identity, .. } = self.tally;
        let involved =
            [&totals[policy], &totals[against]].into_iter().chain(totals.get(identity.measured()));
        involved.map(PolicyTotals::fallback_rate).sum::<f64>() * (range.end() - range.start())
    }

    fn verdict(&self, difference: &Sample, margin: f64) -> Verdict {
        match difference.clears(margin, self.method, self.share(self.risk)) {
            true if difference.mean > 0.0 => Verdict::Better,
            true => Verdict::Worse,
            false => Verdict::Undecided,
        }
    }

    fn performance(&self, policy: usize) -> Performance {
        let (totals, fingerprint) =
            (&self.tally.totals[policy], self.tally.identity.fingerprint(policy));
        let estimate = |series: &Series| self.sample(series).estimate(self.method, RISK);
        Performance {
            name: fingerprint.name.clone(),
            model: fingerprint.model.clone(),
            score: estimate(&totals.scores),
            clipped: totals.clipped,
            win_rate: totals.wins.get(),
            episodes: totals.episodes,
            asked: totals.asked,
            fallback_rate: totals.fallback_rate(),
            fallbacks: totals.fallbacks.clone(),
            repairs: totals.repairs,
            usage: totals.usage,
            seats: totals.seats.map(|mean| mean.get()),
            roles: totals.roles.iter().map(|(role, it)| (role.clone(), estimate(it))).collect(),
        }
    }

    fn comparison(&self, policy: usize, against: usize) -> Comparison {
        let (sample, margin) = (self.difference(policy, against), self.margin(policy, against));
        let estimate = |sample: &Sample| sample.estimate(self.method, self.share(self.risk));
        let verdict = self.verdict(&sample, margin);
        let is_open = verdict == Verdict::Undecided;
        let later_risk = self.share(self.design.sequential_risk());
        let (own, other) = (&self.tally.totals[policy], &self.tally.totals[against]);
        let roles = own.roles.iter().zip(other.roles.values()).map(|((role, own), other)| {
            (role.clone(), estimate(&self.sample(own).minus(&self.sample(other))))
        });
        Comparison {
            policy: self.tally.identity.fingerprint(policy).name.clone(),
            against: self.tally.identity.fingerprint(against).name.clone(),
            difference: estimate(&sample),
            verdict,
            fallback_margin: margin,
            withheld: is_open && margin > 0.0 && sample.mean.abs() <= margin,
            more_seeds: sample.seeds_wanted(margin, later_risk).filter(|_| is_open),
            roles: roles.collect(),
            by_seed: sample.values,
        }
    }

    fn losses(&self, policy: usize, folder: Option<&Path>) -> impl Iterator<Item = Loss> {
        self.tally.totals[policy].worst.iter().map(move |loss| Loss {
            policy: self.tally.identity.fingerprint(policy).name.clone(),
            seed: loss.seed,
            seat: loss.seat,
            score: loss.score,
            replay: folder
                .map(|folder| loss_path(folder, (loss.seed, loss.episode)))
                .filter(|path| path.exists())
                .map(|path| path.display().to_string()),
        })
    }
}
