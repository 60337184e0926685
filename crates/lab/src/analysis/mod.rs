//! From a tally to verdicts.

#[cfg(test)]
mod tests;

use std::path::Path;

use crate::folder::loss_path;
use crate::identity::Fingerprint;
use crate::schedule::Schedule;
use crate::stats::{Design, Method, RISK, Sample};
use crate::summary::{
    Comparison, Ending, FieldPolicy, Loss, Performance, Summary, Verdict, WorstSeed,
};
use crate::tally::{PolicyTotals, Series, Tally};

/// A look goes over every seed, so looks grow rarer as seeds pile up.
const LOOKS_PER_DOUBLING: usize = 64;
const WORST_SEEDS: usize = 5;
/// Means that are equal can differ by this much from rounding.
const ROUNDING: f64 = 1e-9;

pub(crate) struct Analysis<'a> {
    tally: &'a Tally,
    design: Design,
    equal_within: Option<f64>,
    method: Method,
    /// The risk that all the comparisons share.
    risk: f64,
}

impl<'a> Analysis<'a> {
    pub fn new(tally: &'a Tally, design: Design, equal_within: Option<f64>) -> Self {
        let (method, risk) = design.test(tally.seeds.len());
        Analysis { tally, design, equal_within, method, risk }
    }

    /// True if every comparison has a verdict, and this is a moment to stop.
    pub fn is_decided(&self) -> bool {
        let seeds = self.tally.seeds.len();
        let is_look = seeds.is_multiple_of((seeds / LOOKS_PER_DOUBLING).next_power_of_two());
        seeds > 0
            && (is_look || self.method == Method::Fixed)
            && self
                .evidence()
                .all(|(sample, margin)| self.verdict(&sample, margin) != Verdict::Undecided)
    }

    /// About how many more seeds it would take to decide everything, if that can be told.
    pub fn seeds_wanted(&self) -> Option<u64> {
        if self.tally.seeds.is_empty() {
            return None;
        }
        let mut wanted = self.evidence().map(|(sample, margin)| self.more_seeds(&sample, margin));
        wanted.try_fold(0, |most, wanted| Some(most.max(wanted?)))
    }

    pub fn summary(&self, folder: Option<&Path>) -> Summary {
        let Tally { identity, range, seeds, .. } = self.tally;
        let order = self.order();
        let comparisons: Vec<_> = self
            .pairs()
            .into_iter()
            .map(|(policy, other)| self.comparison(policy, other))
            .collect();
        let field_policies = identity.field.iter().cloned();
        Summary {
            game: identity.game.clone(),
            variant: identity.variant.clone(),
            schedule: identity.schedule,
            strict: identity.strict,
            briefing: identity.briefing.clone(),
            seeds: seeds.len(),
            one_seat_seeds: self.tally.one_seat_seeds,
            episodes: self.tally.episodes,
            confidence: 1.0 - RISK,
            method: self.method,
            score_range: [*range.start(), *range.end()],
            policies: order
                .iter()
                .map(|&policy| self.performance(policy, identity.fingerprint(policy)))
                .collect(),
            field: identity.whole_field().map(|it| self.performance(identity.measured(), &it)),
            field_policies: field_policies
                .map(|it| FieldPolicy { name: it.name, spec: it.spec })
                .collect(),
            verdict: comparisons.first().filter(|_| !self.is_league()).map(|it| it.verdict),
            comparisons,
            losses: order.iter().flat_map(|&policy| self.losses(policy, folder)).collect(),
            calls: 0,
            dollars: None,
            folder: folder.map(Path::to_owned),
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
        let order = &self.order();
        if !self.is_league() {
            return order[1..].iter().map(|&policy| (policy, 0)).collect();
        }
        let apart = |gap: usize| order.windows(gap + 1).map(move |it| (it[0], it[gap]));
        (1..order.len()).flat_map(apart).collect()
    }

    /// Each pair's difference and margin.
    fn evidence(&self) -> impl Iterator<Item = (Sample, f64)> {
        let pairs = self.pairs().into_iter();
        pairs.map(|(policy, other)| (self.difference(policy, other), self.margin(policy, other)))
    }

    /// One comparison's share of a risk.
    fn share(&self, risk: f64) -> f64 {
        let policies = self.tally.identity.measured();
        risk / if self.is_league() { policies * (policies - 1) / 2 } else { policies - 1 } as f64
    }

    fn sample(&self, series: &Series) -> Sample {
        Sample::scores(&series.by_seed, &self.tally.range)
    }

    fn scores(&self, policy: usize) -> Sample {
        self.sample(&self.tally.totals[policy].steady_scores)
    }

    /// The difference of the seats that the two policies held.
    fn plain_difference(&self, policy: usize, against: usize) -> Sample {
        let totals = &self.tally.totals;
        self.sample(&totals[policy].scores).minus(&self.sample(&totals[against].scores))
    }

    fn difference(&self, policy: usize, against: usize) -> Sample {
        let steady = self.scores(policy).minus(&self.scores(against));
        if self.tally.one_seat_seeds == 0 {
            return steady;
        }
        steady.blended_with(&self.plain_difference(policy, against))
    }

    /// How much of the difference between two policies is not their own doing. Each share of turns
    /// that fell back, the field's included, is taken to move that share of the range, and so is each
    /// share of episodes that another policy cut short.
    fn margin(&self, policy: usize, against: usize) -> f64 {
        let Tally { totals, range, identity, .. } = self.tally;
        let pair = [&totals[policy], &totals[against]];
        let involved = pair.into_iter().chain(totals.get(identity.measured()));
        let cut_short = pair.map(|it| it.cut_short as f64 / it.episodes as f64);
        let shares = involved.map(PolicyTotals::fallback_rate).chain(cut_short);
        shares.sum::<f64>() * (range.end() - range.start())
    }

    /// Every verdict is read from the one interval, so they share one risk.
    fn verdict(&self, difference: &Sample, margin: f64) -> Verdict {
        let (method, risk) = (self.method, self.share(self.risk));
        let is_within = |tolerance: f64| difference.stays_within(tolerance - margin, method, risk);
        match difference.clears(margin, method, risk) {
            true if difference.mean > 0.0 => Verdict::Better,
            true => Verdict::Worse,
            false if self.equal_within.is_some_and(is_within) => Verdict::Equal,
            false => Verdict::Undecided,
        }
    }

    fn more_seeds(&self, difference: &Sample, margin: f64) -> Option<u64> {
        let risk = self.share(self.design.sequential_risk());
        let to_equal =
            self.equal_within.and_then(|it| difference.seeds_to_confine(it - margin, risk));
        difference.seeds_to_clear(margin, risk).into_iter().chain(to_equal).min()
    }

    fn performance(&self, policy: usize, fingerprint: &Fingerprint) -> Performance {
        let totals = &self.tally.totals[policy];
        let estimate = |series: &Series| self.sample(series).estimate(self.method, RISK);
        let endings = totals.endings.iter().map(|((fate, rule), ticks)| Ending {
            fate: *fate,
            rule: rule.to_string(),
            episodes: ticks.count,
            mean_ticks: ticks.get().unwrap_or_default(),
            mean_out_tick: None,
        });
        let mut endings: Vec<_> = endings.collect();
        endings.sort_by_key(|it| std::cmp::Reverse(it.episodes));
        Performance {
            name: fingerprint.name.clone(),
            spec: fingerprint.spec.clone(),
            model: fingerprint.model.clone(),
            score: estimate(&totals.steady_scores),
            clipped: totals.clipped,
            win_rate: totals.wins.get().unwrap_or_default(),
            episodes: totals.episodes,
            unscored: totals.forfeited,
            asked: totals.asked,
            fallback_rate: totals.fallback_rate(),
            fallbacks: totals.fallbacks.clone(),
            repairs: totals.repairs,
            refusals: (totals.refusals.replies > 0).then(|| totals.refusals.clone()),
            usage: totals.usage,
            seats: totals.seats.map(|mean| mean.get()),
            roles: totals.roles.iter().map(|(role, it)| (role.clone(), estimate(it))).collect(),
            endings,
            orders: None,
            prompt: None,
        }
    }

    fn comparison(&self, policy: usize, against: usize) -> Comparison {
        let (sample, margin) = (self.difference(policy, against), self.margin(policy, against));
        let estimate = |sample: &Sample| sample.estimate(self.method, self.share(self.risk));
        let verdict = self.verdict(&sample, margin);
        let is_open = verdict == Verdict::Undecided;
        let more_seeds = self.more_seeds(&sample, margin).filter(|_| is_open);
        let (own, other) = (&self.tally.totals[policy], &self.tally.totals[against]);
        let roles = own.roles.iter().zip(other.roles.values()).map(|((role, own), other)| {
            (role.clone(), estimate(&self.sample(own).minus(&self.sample(other))))
        });
        Comparison {
            policy: self.tally.identity.fingerprint(policy).name.clone(),
            against: self.tally.identity.fingerprint(against).name.clone(),
            difference: estimate(&sample),
            verdict,
            equal_within: self.equal_within,
            fallback_margin: margin,
            withheld: is_open
                && more_seeds.is_none()
                && margin > 0.0
                && sample.mean.abs() <= margin,
            more_seeds,
            roles: roles.collect(),
            worst_seeds: self.worst_seeds(policy, against),
            by_seed: self.plain_difference(policy, against).values,
        }
    }

    fn worst_seeds(&self, policy: usize, against: usize) -> Vec<WorstSeed> {
        let (own, other) = (&self.tally.totals[policy], &self.tally.totals[against]);
        let scores = own.scores.by_seed.iter().zip(&other.scores.by_seed);
        let behind =
            own.lowest.iter().zip(scores).filter(|(_, (own, other))| *other - *own > ROUNDING);
        let mut worst: Vec<_> = behind
            .map(|(lowest, (&score, &against_score))| WorstSeed {
                place: lowest.place,
                against_episode: self.tally.identity.counterpart(lowest.place.episode, against),
                score,
                against_score,
            })
            .collect();
        let lead = |it: &WorstSeed| it.score - it.against_score;
        worst.sort_by(|one, other| lead(one).total_cmp(&lead(other)));
        worst.into_iter().take(WORST_SEEDS).collect()
    }

    fn losses(&self, policy: usize, folder: Option<&Path>) -> impl Iterator<Item = Loss> {
        self.tally.totals[policy].worst.iter().map(move |loss| Loss {
            policy: self.tally.identity.fingerprint(policy).name.clone(),
            place: loss.place,
            score: loss.score,
            replay: folder
                .map(|folder| loss_path(folder, (loss.place.seed, loss.place.episode)))
                .filter(|path| path.exists())
                .map(|path| path.display().to_string()),
        })
    }
}
