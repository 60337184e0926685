//! What an experiment's model calls have cost, and what more seeds may.

use cogcade_engine::BySeat;
use cogcade_seats::{Forecast, ModelOptions, Policy};

use super::Experiment;
use crate::parallel::available_threads;

/// Episodes that wait on a model cost no CPU, so more of them run than there are cores.
const MODEL_THREADS: usize = 16;
/// A turn takes a call, and perhaps a retry.
const CALLS_PER_TURN: u64 = 2;

impl Experiment {
    /// Every request sent to a model so far.
    pub fn calls(&self) -> u64 {
        self.runner.calls()
    }

    /// What those have cost, if every model has a price.
    pub fn dollars(&self) -> Option<f64> {
        self.runner.dollars()
    }

    /// Where prompts go and what this many whole seeds may cost, to be shown before they are played.
    pub fn announcement(&self, seeds: usize) -> Option<String> {
        self.announcement_for(seeds, false)
    }

    pub(crate) fn announcement_for(&self, seeds: usize, one_seat: bool) -> Option<String> {
        let provider = self.runner.announcement().filter(|_| seeds > 0)?;
        let episodes = seeds * self.identity.plan_length(one_seat);
        let calls = self.most_calls_per_seed(one_seat) * seeds as u64;
        let limit = match self.limits.most_calls {
            Some(most) if most < calls => format!("; the run stops after {most}"),
            _ => String::new(),
        };
        let forecast = self.forecast(seeds, one_seat).sentence();
        Some(format!(
            "{provider}\n{episodes} episodes may need up to {calls} model calls{limit}.\n{forecast}"
        ))
    }

    /// What this many seeds are likely to cost if no reply is cached. It calls nothing.
    pub fn forecast(&self, seeds: usize, one_seat: bool) -> Forecast {
        let sampled = Forecast::SAMPLED_EPISODES.div_ceil(self.identity.plan_length(one_seat));
        let planned = (1..=sampled as i64).flat_map(|seed| self.identity.plan(seed, one_seat));
        let costs = planned.filter(|it| self.prompts_at(it.seats) > 0).map(|it| {
            self.runner.forecast(self.game(it.seed, self.identity.lineup(it.seed, it.episode)))
        });
        costs.sum::<Forecast>().times(seeds as f64 / sampled as f64)
    }

    fn prompts_at(&self, seats: BySeat<usize>) -> usize {
        seats.values().filter(|&&it| matches!(self.policies[it], Policy::Prompt { .. })).count()
    }

    /// The most replies that a seed can need from models, retries included.
    fn most_calls_per_seed(&self, one_seat: bool) -> u64 {
        // Any seat of a mixed field may draw a prompt.
        let measured = self.identity.measured();
        let is_prompt = |policy: &Policy| matches!(policy, Policy::Prompt { .. });
        let dearest = measured + self.policies[measured..].iter().position(is_prompt).unwrap_or(0);
        let tables = self.identity.plan(0, one_seat).into_iter().map(|planned| {
            self.prompts_at(planned.seats.map(|&it| if it < measured { it } else { dearest }))
        });
        let attempts = if self.identity.strict { 1 } else { CALLS_PER_TURN };
        tables.sum::<usize>() as u64 * u64::from(self.setup.limits().turns) * attempts
    }

    /// How many episodes to play at once, unless the user says.
    pub fn default_threads(&self) -> usize {
        if !self.runner.uses_models() {
            return available_threads();
        }
        // A small budget spread over many episodes at once would finish no seed.
        let ModelOptions { most_calls, most_dollars, .. } = self.limits;
        let by_calls = most_calls.and_then(|it| it.checked_div(self.most_calls_per_seed(false)));
        let by_cost =
            most_dollars.and_then(|it| Some((it / self.forecast(1, false).dollars?) as u64));
        by_calls.into_iter().chain(by_cost).fold(MODEL_THREADS as u64, u64::min).max(1) as usize
    }
}
