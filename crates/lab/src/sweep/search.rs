//! Races among candidates, each of which starts near the leaders of the last. It plays nothing
//! itself.

use std::collections::HashSet;
use std::ops::Range;

use super::parameter::Dice;
use super::space::{Space, Values};
use crate::error::Error;

/// The fewest trials that a candidate is dropped on: one in each seat.
const FIRST_TRIALS: u64 = 4;
/// How many candidates finish a race, and go on to the next.
const LEADERS: usize = 3;
/// The percentages of the episodes that go to the race among random candidates, and to the final.
const OPENING_PERCENT: u64 = 25;
const FINAL_PERCENT: u64 = 15;
/// A race with fewer episodes than this would pick its leaders mostly by luck.
const LEAST_RACE_EPISODES: u64 = 400;
/// Draws for each place in a race, after which the space counts as used up.
const DRAWS_PER_PLACE: usize = 20;

/// What plays the candidates. A trial is one episode, which is the same for all who play it.
pub(super) trait Judge {
    /// False for a policy that cannot be played at all.
    fn admits(&mut self, spec: &str) -> bool;
    /// Each policy's total over the trials, or `None` if it failed to give its orders.
    fn totals(&mut self, specs: &[&str], trials: Range<u64>) -> Result<Vec<Option<f64>>, Error>;
}

#[derive(Clone)]
struct Candidate {
    values: Values,
    spec: String,
    /// Over the trials of the present race.
    total: f64,
    /// A leader of the last race has proved itself, so a few bad trials do not drop it.
    is_proven: bool,
}

pub(super) struct Search<'a, J> {
    space: &'a Space,
    judge: &'a mut J,
    dice: Dice,
    seen: HashSet<String>,
    /// No two races share a trial, so luck in one is no help in the next.
    next_trial: u64,
    pub candidates: usize,
}

/// The stages of a race that halves its field after each.
fn stages(starters: usize, finishers: usize) -> u64 {
    u64::from(starters.div_ceil(finishers).next_power_of_two().ilog2()).max(1)
}

/// How many candidates a race of this many episodes can try.
fn places(episodes: u64) -> usize {
    let fits = |&count: &usize| count as u64 * FIRST_TRIALS * stages(count, LEADERS) <= episodes;
    (1..).take_while(fits).last().unwrap_or(1)
}

impl<'a, J: Judge> Search<'a, J> {
    pub fn new(space: &'a Space, judge: &'a mut J, seed: u64) -> Self {
        let (dice, seen) = (Dice::new(seed), HashSet::new());
        Search { space, judge, dice, seen, next_trial: 0, candidates: 0 }
    }

    /// The best policy that about this many episodes can find. `None` if none could be played.
    pub fn run(&mut self, episodes: u64) -> Result<Option<String>, Error> {
        let last = episodes * FINAL_PERCENT / 100;
        let finalists = match self.space.everything(places(episodes - last)) {
            Some(all) => {
                let all = all.into_iter().filter_map(|values| self.enter(values)).collect();
                self.race(all, episodes - last, LEADERS)?
            }
            None => self.explore(episodes - last, episodes * OPENING_PERCENT / 100)?,
        };
        let finalists = finalists.into_iter().map(|it| Candidate { is_proven: false, ..it });
        Ok(self.race(finalists.collect(), last, 1)?.into_iter().next().map(|it| it.spec))
    }

    /// The last race's leaders, and the winners of those before it.
    fn explore(&mut self, episodes: u64, opening: u64) -> Result<Vec<Candidate>, Error> {
        let space = self.space;
        let races = ((episodes - opening) / LEAST_RACE_EPISODES)
            .clamp(1, 2 * space.dimensions() as u64 + 2);
        let each = (episodes - opening) / races;
        let mut guesses = space.guesses.iter().take(places(opening) / 2).cloned();
        let starters = self.fill(Vec::new(), places(opening), |dice| {
            guesses.next().unwrap_or_else(|| space.draw(dice))
        });
        let (mut leaders, mut winners) = (self.race(starters, opening, LEADERS)?, Vec::new());
        for _ in 0..races {
            winners.extend(leaders.first().cloned());
            let parents: Vec<_> = leaders.iter().map(|it| it.values.clone()).collect();
            let starters = self.fill(leaders, places(each), |dice| {
                if parents.is_empty() {
                    return space.draw(dice);
                }
                // The lower of two draws favours the better leaders.
                let parent = dice.below(parents.len()).min(dice.below(parents.len()));
                let others = if dice.below(4) == 0 { &space.guesses } else { &parents };
                let other = dice.pick(if others.is_empty() { &parents } else { others });
                space.neighbour(&parents[parent], other, dice)
            });
            leaders = self.race(starters, each, LEADERS)?;
        }
        for winner in winners.into_iter().rev() {
            if leaders.len() < 4 * LEADERS && leaders.iter().all(|it| it.spec != winner.spec) {
                leaders.push(winner);
            }
        }
        Ok(leaders)
    }

    /// `None` for a candidate that has been tried already, or cannot be played.
    fn enter(&mut self, values: Values) -> Option<Candidate> {
        let spec = self.space.spec(&values);
        let is_fit = self.seen.insert(spec.clone()) && self.judge.admits(&spec);
        self.candidates += usize::from(is_fit);
        is_fit.then_some(Candidate { values, spec, total: 0.0, is_proven: false })
    }

    fn fill(
        &mut self,
        mut starters: Vec<Candidate>,
        places: usize,
        mut draw: impl FnMut(&mut Dice) -> Values,
    ) -> Vec<Candidate> {
        for _ in 0..places * DRAWS_PER_PLACE {
            if starters.len() >= places {
                break;
            }
            let values = draw(&mut self.dice);
            starters.extend(self.enter(values));
        }
        starters
    }

    /// Sequential halving: every stage gets an equal share of the episodes, and drops the worse
    /// half. It gives the finishers, best first.
    fn race(
        &mut self,
        mut running: Vec<Candidate>,
        mut episodes: u64,
        finishers: usize,
    ) -> Result<Vec<Candidate>, Error> {
        running.iter_mut().for_each(|it| it.total = 0.0);
        for stages_left in (1..=stages(running.len(), finishers)).rev() {
            let count = running.len() as u64;
            let rounds = episodes / stages_left / count.max(1) / FIRST_TRIALS;
            let trials = self.next_trial..self.next_trial + rounds.max(1) * FIRST_TRIALS;
            episodes = episodes.saturating_sub(count * (trials.end - trials.start));
            self.next_trial = trials.end;
            let specs: Vec<_> = running.iter().map(|it| it.spec.as_str()).collect();
            let totals = self.judge.totals(&specs, trials)?;
            let add = |(it, total): (Candidate, Option<f64>)| {
                Some(Candidate { total: it.total + total?, ..it })
            };
            running = running.into_iter().zip(totals).filter_map(add).collect();
            running.sort_by(|a, b| b.total.total_cmp(&a.total));
            let (half, mut place) = (running.len().div_ceil(2).max(finishers), 0);
            running.retain(|it| {
                place += 1;
                place <= half || it.is_proven
            });
        }
        // Candidates that differ only in what has no effect would crowd out all the others.
        running.dedup_by(|a, b| a.total == b.total);
        running.truncate(finishers);
        running.iter_mut().for_each(|it| it.is_proven = true);
        Ok(running)
    }
}
