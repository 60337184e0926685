//! Intervals for a mean, from one value for each seed. Pure arithmetic.

use std::ops::RangeInclusive;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that an interval misses, or that equal policies are called different.
pub const RISK: f64 = 0.05;
/// The part of that chance which a run of a fixed size saves, so that it may be extended.
const EXTENSION_RISK: f64 = 0.01;
/// The share of its wealth that each gambler stakes, and its share of the first wealth. Bold ones
/// settle large differences soon, and timid ones settle small differences at all.
const GAMBLERS: [(f64, f64); 6] =
    [(0.95, 0.5), (0.5, 0.2), (0.2, 0.12), (0.08, 0.08), (0.03, 0.05), (0.01, 0.05)];
/// Beyond this, Student's distribution is as good as normal.
const MOST_FREEDOM: f64 = 1000.0;
const BISECTIONS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// For a number of seeds that was chosen beforehand.
    Fixed,
    /// Valid however often it is looked at.
    Sequential,
}

/// When the evidence may be judged. It is settled before the first seed is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// Once, at this many seeds. A look at any other number has to make do with the saved risk.
    Fixed(usize),
    /// After any seed.
    Sequential,
}

impl Design {
    /// The method and the risk of the verdicts at this many seeds.
    pub fn test(self, seeds: usize) -> (Method, f64) {
        match self {
            Design::Fixed(planned) if planned == seeds => (Method::Fixed, RISK - EXTENSION_RISK),
            _ => (Method::Sequential, self.sequential_risk()),
        }
    }

    pub fn sequential_risk(self) -> f64 {
        if self == Design::Sequential { RISK } else { EXTENSION_RISK }
    }
}

pub fn check_tolerance(tolerance: f64) -> Result<f64, String> {
    let is_usable = tolerance.is_finite() && tolerance > 0.0;
    let why = || format!("policies can be equal only within a number above 0, not {tolerance}");
    is_usable.then_some(tolerance).ok_or_else(why)
}

/// A mean and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// The values of one quantity, within bounds that were known before any was seen.
pub struct Sample {
    pub values: Vec<f64>,
    pub mean: f64,
    bounds: [f64; 2],
    /// How far below and above the mean a value would lie if one score went to an end of its range.
    swings: [f64; 2],
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl Sample {
    pub fn scores(scores: &[f64], range: &RangeInclusive<f64>) -> Sample {
        let (least, most) = (*range.start(), *range.end());
        // Rounding can carry a mean just outside.
        let mean = mean(scores).clamp(least, most);
        let swings = [mean - least, most - mean];
        Sample { values: scores.to_vec(), mean, bounds: [least, most], swings }
    }

    /// The paired differences of two samples of scores.
    pub fn minus(&self, other: &Sample) -> Sample {
        let values: Vec<_> = self.values.iter().zip(&other.values).map(|(a, b)| a - b).collect();
        let width = self.bounds[1] - self.bounds[0];
        let ([own_fall, own_rise], [other_fall, other_rise]) = (self.swings, other.swings);
        Sample {
            mean: mean(&values).clamp(-width, width),
            values,
            bounds: [-width, width],
            swings: [own_fall.max(other_rise), own_rise.max(other_fall)],
        }
    }

    /// Each value of either sample estimates the same mean, and so does any blend of the two. Each
    /// seed gets the blend that would have varied least on the seeds before it. A weight that is
    /// settled before its seed is seen keeps the bets fair.
    pub fn blended_with(mut self, other: &Sample) -> Sample {
        let (mut sum, mut products, mut squares) = (0.0, 0.0, 0.0);
        for (seen, (value, other)) in self.values.iter_mut().zip(&other.values).enumerate() {
            let (own, gap) = (*value, other - *value);
            if squares > 0.0 {
                *value += gap * f64::clamp(-products / squares, 0.0, 1.0);
            }
            sum += own;
            products += (own - sum / (seen + 1) as f64) * gap;
            squares += gap * gap;
        }
        Sample { mean: mean(&self.values).clamp(self.bounds[0], self.bounds[1]), ..self }
    }

    pub fn estimate(&self, method: Method, risk: f64) -> Estimate {
        let [low, high] = [0, 1].map(|end| match method {
            Method::Fixed => self.fixed_end(end, risk),
            Method::Sequential => self.nearest_refuted(end, risk),
        });
        Estimate { mean: self.mean, low, high }
    }

    /// True if the interval lies wholly beyond `margin`, on either side of zero.
    pub fn clears(&self, margin: f64, method: Method, risk: f64) -> bool {
        let side = self.mean.signum();
        self.mean.abs() > margin
            && match method {
                Method::Fixed => side * self.fixed_end(usize::from(side < 0.0), risk) > margin,
                Method::Sequential => self.refutes(side * margin, risk),
            }
    }

    /// True if the interval lies wholly within `limit` of zero.
    pub fn stays_within(&self, limit: f64, method: Method, risk: f64) -> bool {
        let holds = |(end, guess): (usize, f64)| match method {
            _ if limit >= self.bounds[1] => true,
            Method::Fixed => self.fixed_end(end, risk).abs() < limit,
            Method::Sequential => self.refutes(guess, risk),
        };
        self.mean.abs() < limit && [(0, -limit), (1, limit)].into_iter().all(holds)
    }

    /// About how many more seeds the sequential test would need to clear `margin`, if later seeds
    /// are like these.
    pub fn seeds_to_clear(&self, margin: f64, risk: f64) -> Option<u64> {
        let count = self.values.len() as f64;
        // Scores that are equal can still leave a difference of a few rounding errors.
        let rounding = (self.bounds[1] - self.bounds[0]) * f64::EPSILON * count;
        if self.mean.abs() <= margin + rounding {
            return None;
        }
        self.seeds_to_refute(margin.copysign(self.mean), risk)
    }

    /// The same, for it to stay within `limit`.
    pub fn seeds_to_confine(&self, limit: f64, risk: f64) -> Option<u64> {
        if self.mean.abs() >= limit {
            return None;
        }
        Some(self.seeds_to_refute(-limit, risk)?.max(self.seeds_to_refute(limit, risk)?))
    }

    fn seeds_to_refute(&self, guess: f64, risk: f64) -> Option<u64> {
        let count = self.values.len() as f64;
        if self.values.len() < 2 {
            return None;
        }
        let gamblers = self.log_gains(guess).into_iter().zip(GAMBLERS);
        let totals = gamblers
            .filter(|(gain, _)| *gain > 0.0)
            .map(|(gain, (_, share))| count * (2.0 / risk / share).ln() / gain);
        Some((totals.reduce(f64::min)? - count).ceil().max(1.0) as u64)
    }

    /// Student's interval, widened for an outcome so rare that these seeds could all have missed it.
    /// For scores of 0 or 1 that comes close to the exact interval of Clopper and Pearson.
    fn fixed_end(&self, end: usize, risk: f64) -> f64 {
        let count = self.values.len() as f64;
        let Ok(student) = StudentsT::new(0.0, 1.0, (count - 1.0).min(MOST_FREEDOM)) else {
            return self.bounds[end];
        };
        let squares: f64 = self.values.iter().map(|it| (it - self.mean).powi(2)).sum();
        let seen = student.inverse_cdf(1.0 - risk / 2.0) * (squares / (count - 1.0) / count).sqrt();
        let unseen = (1.0 - (risk / 2.0).powf(1.0 / count)) * self.swings[end];
        (self.mean + [-1.0, 1.0][end] * seen.hypot(unseen)).clamp(self.bounds[0], self.bounds[1])
    }

    /// What each gambler gains by betting, seed after seed, that the truth lies on the mean's side
    /// of `guess`. Stakes are scaled so that no value within the bounds can ruin one.
    fn log_gains(&self, guess: f64) -> [f64; GAMBLERS.len()] {
        let worst_loss = guess - self.bounds[usize::from(guess > self.mean)];
        let payoffs = || self.values.iter().map(|value| (value - guess) / worst_loss);
        GAMBLERS.map(|(stake, _)| payoffs().map(|payoff| (stake * payoff).ln_1p()).sum())
    }

    /// If the guess is right the bets are fair, so by Ville's inequality their wealth ever reaches
    /// `1 / p` with a chance of at most `p`. The two sides share the risk.
    fn refutes(&self, guess: f64, risk: f64) -> bool {
        let gamblers = self.log_gains(guess).into_iter().zip(GAMBLERS);
        gamblers.map(|(gain, (_, share))| share * gain.exp()).sum::<f64>() >= 2.0 / risk
    }

    fn nearest_refuted(&self, end: usize, risk: f64) -> f64 {
        let (mut inside, mut outside) = (self.mean, self.bounds[end]);
        for _ in 0..BISECTIONS {
            let middle = inside.midpoint(outside);
            *(if self.refutes(middle, risk) { &mut outside } else { &mut inside }) = middle;
        }
        outside
    }
}
