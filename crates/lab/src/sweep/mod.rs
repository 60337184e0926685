//! Searching a policy's parameters.
//!
//! Candidates race on seeds of their own, and the poor ones are dropped early. The best of many
//! always looks better than it is, so the winner's score comes from other seeds.

mod fields;
mod parameter;
mod search;
mod space;
mod template;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use cogcade_engine::{SEATS, Setup};
use cogcade_seats::{ModelOptions, Policy};
use search::{Judge, Search};
use serde::Serialize;
use space::Space;

use crate::error::Error;
use crate::experiment::{Experiment, Seating};
use crate::parallel::in_order;
use crate::seeds::{MOST_SEEDS, Seeds};
use crate::shell::shell_word;
use crate::tally::win_shares;

pub const FEWEST_EPISODES: u64 = 100;
pub const MOST_EPISODES: u64 = 10_000_000;
const DEFAULT_EPISODES: u64 = 20_000;
/// A program's episode costs as much as a hundred of a constant order's.
const DEFAULT_PROGRAM_EPISODES: u64 = 2_000;
/// Far from the seeds that people choose, so that a later `eval` of the winner is fair too.
const FIRST_SEARCH_SEED: i64 = 1 << 40;
/// The trials that one thread plays with one start of a program.
const TRIALS_PER_JOB: u64 = 32;

/// Where the candidates sit.
#[derive(Clone)]
pub enum Contest {
    /// They are measured, as by an evaluation.
    Measured(Seating),
    /// They are the field, and the best is the one against which this policy does worst.
    Against(Policy),
}

pub struct Sweep {
    pub setup: Arc<dyn Setup>,
    pub variant: &'static str,
    /// A policy with blanks. Without one, every constant order is a candidate.
    pub template: Option<String>,
    pub contest: Contest,
    /// Whether wins count, rather than the score.
    pub by_wins: bool,
    /// About how many episodes the search may play.
    pub episodes: Option<u64>,
    /// The seeds that the winner is to be scored on, which the search keeps clear of.
    pub held_out: Seeds,
    /// Another number gives another search.
    pub search_seed: u32,
    pub threads: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// The best policy, as a user writes it.
    pub winner: String,
    pub candidates: usize,
    pub episodes: u64,
    /// The candidates that could not be played, or failed to give an order.
    pub rejected: usize,
    pub first_rejection: Option<String>,
}

impl Found {
    /// The winner, quoted for a shell.
    pub fn shell_word(&self) -> String {
        shell_word(&self.winner)
    }
}

impl Sweep {
    pub fn budget(&self) -> u64 {
        let runs_programs = self.template.as_ref().is_some_and(|it| it.starts_with("exec:"));
        let usual = if runs_programs { DEFAULT_PROGRAM_EPISODES } else { DEFAULT_EPISODES };
        self.episodes.unwrap_or(usual).clamp(FEWEST_EPISODES, MOST_EPISODES)
    }

    /// `on_episode` is called from any thread. The outcome does not depend on how many there are.
    pub fn search(&self, on_episode: &(dyn Fn() + Sync)) -> Result<Found, Error> {
        // Whatever is wrong with the rest of the table is no fault of any candidate.
        self.table(Policy::Baseline(0))?;
        let is_team = matches!(self.contest, Contest::Measured(Seating::Team));
        let space = match &self.template {
            Some(template) => Space::of_template(template),
            None => Space::of_orders(&*self.setup, is_team, self.seed_of(0)),
        };
        let space = space.map_err(Error::BadInput)?;
        let mut referee =
            Referee { sweep: self, on_episode, episodes: 0, rejected: 0, first_rejection: None };
        let mut search = Search::new(&space, &mut referee, self.search_seed.into());
        let (winner, candidates) = (search.run(self.budget())?, search.candidates);
        let Referee { episodes, rejected, first_rejection, .. } = referee;
        let Some(winner) = winner else {
            let why = format!("no candidate can play: {}", first_rejection.unwrap_or_default());
            return Err(if episodes == 0 { Error::BadInput(why) } else { Error::NoResult(why) });
        };
        Ok(Found { winner, candidates, episodes, rejected, first_rejection })
    }

    /// The experiment that measures a candidate, or the policy that faces three of it.
    pub fn experiment(&self, spec: &str) -> Result<Experiment, Error> {
        self.table(Policy::parse(self.setup.game().info(), spec).map_err(Error::BadInput)?)
    }

    fn table(&self, candidate: Policy) -> Result<Experiment, Error> {
        let (measured, seating) = match &self.contest {
            Contest::Measured(seating) => (candidate, seating.clone()),
            Contest::Against(policy) => (policy.clone(), Seating::Field(vec![candidate.into()])),
        };
        let is_prompt = |policy: &Policy| matches!(policy, Policy::Prompt { .. });
        if is_prompt(&measured)
            || matches!(&seating, Seating::Field(field) if field.iter().any(|it| is_prompt(&it.policy)))
        {
            let why = "a sweep plays thousands of episodes, so it seats no prompt";
            return Err(Error::BadInput(why.into()));
        }
        let models = ModelOptions::default();
        Experiment::new(self.setup.clone(), self.variant, vec![measured.into()], seating, &models)
    }

    fn seed_of(&self, trial: u64) -> i64 {
        let seed = FIRST_SEARCH_SEED + (i64::from(self.search_seed) << 24) + trial as i64;
        // Whatever lies this far above a held-out seed is not one.
        if self.held_out.contains(seed) { seed + (MOST_SEEDS << 32) as i64 } else { seed }
    }
}

/// Plays the trials of a search.
struct Referee<'a> {
    sweep: &'a Sweep,
    on_episode: &'a (dyn Fn() + Sync),
    episodes: u64,
    rejected: usize,
    first_rejection: Option<String>,
}

/// What one candidate made of some trials.
#[derive(Default)]
struct Stint {
    episodes: u64,
    total: f64,
    /// The default baseline played for it, so its score is not its own.
    failure: Option<String>,
}

impl Sweep {
    fn play(&self, spec: &str, trials: Range<u64>, on_episode: &dyn Fn()) -> Result<Stint, Error> {
        let (experiment, mut stint) = (self.experiment(spec)?, Stint::default());
        let is_field = matches!(self.contest, Contest::Against(_));
        let is_team = matches!(self.contest, Contest::Measured(Seating::Team));
        for trial in trials {
            let rotation = if is_team { 0 } else { trial as usize % SEATS };
            let planned = experiment.identity().planned(self.seed_of(trial), rotation, false);
            let result = experiment.play_planned(&planned, false)?;
            stint.episodes += 1;
            on_episode();
            let (row, seats) = (&result.row, &result.row.seats);
            let is_own = |index: usize| is_team || (index == rotation) != is_field;
            if seats.iter().any(|(seat, it)| is_own(seat.index()) && !it.fallbacks.is_empty()) {
                stint.failure = result.fallback.or_else(|| Some("it fell back".into()));
                break;
            }
            let wins = || win_shares(seats.map(|it| it.win), self.setup.game().info().cooperative);
            let value = if self.by_wins { wins().0[rotation] } else { row.score.unwrap_or(0.0) };
            stint.total += if is_field { -value } else { value };
        }
        Ok(stint)
    }
}

impl Referee<'_> {
    fn reject(&mut self, why: String) {
        self.rejected += 1;
        self.first_rejection.get_or_insert(why);
    }
}

impl Judge for Referee<'_> {
    fn admits(&mut self, spec: &str) -> bool {
        match self.sweep.experiment(spec) {
            Ok(_) => return true,
            Err(error) if self.sweep.template.is_some() => self.reject(error.to_string()),
            // A schema offers more than one config allows.
            Err(_) => {}
        }
        false
    }

    fn totals(&mut self, specs: &[&str], trials: Range<u64>) -> Result<Vec<Option<f64>>, Error> {
        let (sweep, on_episode) = (self.sweep, self.on_episode);
        let jobs_each = (trials.end - trials.start).div_ceil(TRIALS_PER_JOB);
        let work = |job: u64| {
            let first = trials.start + job % jobs_each * TRIALS_PER_JOB;
            let share = first..trials.end.min(first + TRIALS_PER_JOB);
            sweep.play(specs[(job / jobs_each) as usize], share, on_episode)
        };
        let mut totals = vec![Some(0.0); specs.len()];
        let flow = in_order(specs.len() as u64 * jobs_each, sweep.threads, work, |job, stint| {
            let (index, stint) = match stint {
                Ok(stint) => ((job / jobs_each) as usize, stint),
                Err(error) => return ControlFlow::Break(error),
            };
            self.episodes += stint.episodes;
            totals[index] = totals[index].map(|total| total + stint.total);
            if let Some(why) = stint.failure
                && totals[index].take().is_some()
            {
                self.reject(format!("{}: {why}", specs[index]));
            }
            ControlFlow::Continue(())
        });
        flow.break_value().map_or(Ok(totals), Err)
    }
}
