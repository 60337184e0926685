//! Intervals for a mean, from one observation for each seed. Pure arithmetic.

#[cfg(test)]
mod tests;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that an interval misses, or that equal policies are called different.
pub const RISK: f64 = 0.05;
/// The share of its wealth that each gambler stakes, and its share of the first wealth. Bold ones
/// settle large differences soon, and timid ones settle small differences at all.
const GAMBLERS: [(f64, f64); 6] =
    [(0.95, 0.5), (0.5, 0.2), (0.2, 0.12), (0.08, 0.08), (0.03, 0.05), (0.01, 0.05)];
/// Added to the sum of squares, in units of the squared spread of scores: two more seeds, on each
/// of which one episode in four swung from the worst score to the best. Without it a few seeds
/// that happen to agree would give an interval of no width.
const UNSEEN_SQUARES: f64 = 2.0 / 16.0;
/// Beyond this, Student's distribution is as good as normal.
const MOST_FREEDOM: f64 = 1000.0;
/// An end that lies over this many spreads from the mean is reported as unbounded.
const FARTHEST_SPREADS: f64 = 4.0;
const BISECTIONS: u32 = 24;
/// The standard score that gives an 80% chance of a verdict.
const POWER_SCORE: f64 = 0.84;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// For a number of seeds that was chosen beforehand.
    Fixed,
    /// Valid however often it is looked at.
    Sequential,
}

/// A mean and its interval. An end that is unbounded is infinite, and `null` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// One seed's value, and the least and most that it could have been by the scores seen so far.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub value: f64,
    pub least: f64,
    pub most: f64,
}

impl Observation {
    /// The paired difference of two scores on one seed.
    pub fn minus(self, other: Observation) -> Observation {
        let spread = self.most - self.least;
        Observation { value: self.value - other.value, least: -spread, most: spread }
    }

    /// What a unit staked on "the mean is above `guess`" wins, from -1 to 1.
    fn payoff(self, guess: f64) -> f64 {
        let reach = (self.most - guess).max(guess - self.least);
        if reach > 0.0 { ((self.value - guess) / reach).clamp(-1.0, 1.0) } else { 0.0 }
    }
}

/// Bets that a mean lies on one side of a guess. If the guess is right the bets are fair, so by
/// Ville's inequality their wealth ever reaches `1 / p` with a chance of at most `p`.
#[derive(Clone, Copy, Debug)]
pub struct Wager {
    guess: f64,
    /// 1 for above, -1 for below.
    side: f64,
    log_wealth: [f64; GAMBLERS.len()],
}

impl Wager {
    pub fn new(guess: f64, side: f64) -> Wager {
        Wager { guess, side, log_wealth: GAMBLERS.map(|(_, share)| share.ln()) }
    }

    pub fn settle(&mut self, seed: Observation) {
        let payoff = self.side * seed.payoff(self.guess);
        for (wealth, (stake, _)) in self.log_wealth.iter_mut().zip(GAMBLERS) {
            *wealth += (stake * payoff).ln_1p();
        }
    }

    /// True if the guess is refuted. The two sides share the risk.
    pub fn has_won(&self, risk: f64) -> bool {
        self.log_wealth.iter().map(|it| it.exp()).sum::<f64>() >= 2.0 / risk
    }

    pub fn after(mut self, seeds: &[Observation]) -> Wager {
        seeds.iter().for_each(|&seed| self.settle(seed));
        self
    }
}

/// The observations of one quantity. `spread` is the best score seen less the worst.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub seeds: &'a [Observation],
    pub spread: f64,
}

impl Sample<'_> {
    pub fn estimate(self, method: Method, risk: f64) -> Estimate {
        let mean = self.mean();
        let [low, high] = [1.0, -1.0].map(|side| match method {
            _ if self.seeds.len() < 2 => -side * f64::INFINITY,
            Method::Fixed => match self.quantile(risk) * self.error() {
                // It would take in every score there is.
                reach if reach > self.spread => -side * f64::INFINITY,
                reach => mean - side * reach,
            },
            Method::Sequential => self.nearest_refuted(side, risk),
        });
        Estimate { mean, low, high }
    }

    /// About how many more seeds would tell the mean from zero, if it stays as it is.
    pub fn seeds_wanted(self, method: Method, risk: f64) -> Option<u64> {
        let (mean, count) = (self.mean(), self.seeds.len() as f64);
        // Scores that are equal can still leave a difference of a few rounding errors.
        if self.seeds.len() < 2 || mean.abs() <= self.spread * f64::EPSILON * count {
            return None;
        }
        let total = match method {
            Method::Fixed => {
                count * ((self.quantile(risk) + POWER_SCORE) * self.error() / mean).powi(2)
            }
            Method::Sequential => {
                let start = Wager::new(0.0, mean.signum());
                let gamblers = start.log_wealth.into_iter().zip(start.after(self.seeds).log_wealth);
                let gaining = gamblers.filter(|(first, last)| last > first);
                let goal = (2.0 / risk).ln();
                gaining
                    .map(|(first, last)| count * (goal - first) / (last - first))
                    .reduce(f64::min)?
            }
        };
        Some((total - count).ceil().max(1.0) as u64)
    }

    fn mean(self) -> f64 {
        self.seeds.iter().map(|it| it.value).sum::<f64>() / self.seeds.len() as f64
    }

    /// The standard error of the mean.
    fn error(self) -> f64 {
        let (mean, count) = (self.mean(), self.seeds.len() as f64);
        let squares: f64 = self.seeds.iter().map(|it| (it.value - mean).powi(2)).sum();
        ((squares + UNSEEN_SQUARES * self.spread.powi(2)) / (count - 1.0) / count).sqrt()
    }

    fn quantile(self, risk: f64) -> f64 {
        let freedom = (self.seeds.len() as f64 - 1.0).min(MOST_FREEDOM);
        let student = StudentsT::new(0.0, 1.0, freedom).expect("there are two seeds or more");
        student.inverse_cdf(1.0 - risk / 2.0)
    }

    fn nearest_refuted(self, side: f64, risk: f64) -> f64 {
        let is_refuted = |guess| Wager::new(guess, side).after(self.seeds).has_won(risk);
        let mut inside = self.mean();
        let mut outside = inside - side * FARTHEST_SPREADS * self.spread;
        if !is_refuted(outside) {
            return -side * f64::INFINITY;
        }
        for _ in 0..BISECTIONS {
            let middle = inside.midpoint(outside);
            *(if is_refuted(middle) { &mut outside } else { &mut inside }) = middle;
        }
        outside
    }
}
