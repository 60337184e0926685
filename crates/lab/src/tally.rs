//! The evidence so far, gathered one whole seed at a time.

use std::collections::{BTreeMap, HashSet};

use cogcade_engine::{BySeat, Cause, Seat};
use cogcade_seats::Usage;

use crate::identity::Schedule;
use crate::plan::Plan;
use crate::row::{Row, SeatRow};
use crate::stats::{Observation, RISK, Sample, Wager};

const LOSSES_PER_POLICY: usize = 3;
const LOOKS_PER_DOUBLING: usize = 256;

#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    pub fn get(self) -> f64 {
        self.sum / self.count as f64
    }
}

/// A mean score for each seed.
#[derive(Clone, Default)]
pub(crate) struct Series {
    pub seeds: Vec<Observation>,
    open_seed: Mean,
}

impl Series {
    fn close_seed(&mut self, least: f64, most: f64) {
        let value = std::mem::take(&mut self.open_seed).get();
        self.seeds.push(Observation { value, least, most });
    }

    pub fn minus(&self, other: &Series) -> Vec<Observation> {
        self.seeds.iter().zip(&other.seeds).map(|(own, other)| own.minus(*other)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Defeat {
    pub seed: i64,
    pub episode: usize,
    pub seat: Seat,
    pub score: f64,
}

/// All that is known of one policy, or of the field.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub scores: Series,
    pub roles: BTreeMap<String, Series>,
    pub seats: BySeat<Mean>,
    pub wins: Mean,
    /// In a league, each seat that it held counts as one.
    pub episodes: u64,
    pub asked: u64,
    pub fallbacks: BTreeMap<Cause, u64>,
    pub repairs: u64,
    pub usage: Usage,
    /// The worst first, and the earliest among equals.
    pub defeats: Vec<Defeat>,
}

impl Record {
    pub fn fallback_rate(&self) -> f64 {
        self.fallbacks.values().sum::<u64>() as f64 / self.asked.max(1) as f64
    }

    fn add(&mut self, seat: Seat, row: &SeatRow) {
        self.scores.open_seed.add(row.score);
        self.seats[seat].add(row.score);
        self.wins.add(f64::from(row.win));
        self.asked += u64::from(row.asked);
        self.repairs += u64::from(row.repairs);
        self.usage += row.usage;
        for (&cause, &count) in &row.fallbacks {
            *self.fallbacks.entry(cause).or_default() += u64::from(count);
        }
    }

    fn note(&mut self, defeat: Defeat) {
        let place = self.defeats.partition_point(|it| it.score <= defeat.score);
        self.defeats.insert(place, defeat);
        self.defeats.truncate(LOSSES_PER_POLICY);
    }
}

pub(crate) struct Tally {
    pub seeds: HashSet<i64>,
    /// Those of the policies, and then the field's.
    pub records: Vec<Record>,
    /// The worst and best score of any seat so far.
    least: f64,
    most: f64,
    /// For each policy after the first, the bets that it is better and that it is worse.
    pub wagers: Vec<[Wager; 2]>,
}

impl Tally {
    pub fn new(plan: &Plan) -> Tally {
        Tally {
            seeds: HashSet::new(),
            records: vec![Record::default(); plan.identity().everyone().count()],
            least: f64::INFINITY,
            most: f64::NEG_INFINITY,
            wagers: vec![[1.0, -1.0].map(|side| Wager::new(0.0, side)); plan.measured() - 1],
        }
    }

    /// Counts the rows of one seed, and refuses a seed that it has.
    pub fn add(&mut self, plan: &Plan, rows: &[Row]) -> Result<(), String> {
        let seed = plan.check(rows)?;
        if !self.seeds.insert(seed) {
            return Err(format!("seed {seed} has been counted already"));
        }
        rows.iter().for_each(|row| self.add_episode(plan, row));
        for record in &mut self.records {
            let series = record.roles.values_mut().chain([&mut record.scores]);
            series.for_each(|series| series.close_seed(self.least, self.most));
        }
        let latest = |record: &Record| record.scores.seeds[self.seeds.len() - 1];
        for (wagers, record) in self.wagers.iter_mut().zip(&self.records[1..]) {
            let difference = latest(record).minus(latest(&self.records[0]));
            wagers.iter_mut().for_each(|wager| wager.settle(difference));
        }
        Ok(())
    }

    fn add_episode(&mut self, plan: &Plan, row: &Row) {
        let holders = plan.lineup(row.seed, row.episode).seats;
        for (seat, result) in row.seats.iter() {
            (self.least, self.most) = (self.least.min(result.score), self.most.max(result.score));
            let record = &mut self.records[holders[seat]];
            record.add(seat, result);
            if !result.role.is_empty() && plan.identity().schedule != Schedule::Team {
                record
                    .roles
                    .entry(result.role.to_string())
                    .or_default()
                    .open_seed
                    .add(result.score);
            }
            let is_first_seat = !holders.0[..seat.index()].contains(&holders[seat]);
            record.episodes += u64::from(is_first_seat || row.policy.is_none());
            let has_won = row.seats.iter().any(|(at, it)| it.win && holders[at] == holders[seat]);
            if is_first_seat && !has_won && holders[seat] < plan.measured() {
                let Row { seed, episode, .. } = *row;
                record.note(Defeat { seed, episode, seat, score: result.score });
            }
        }
    }

    /// The seed and episode of each loss that is kept.
    pub fn worst_episodes(&self) -> Vec<(i64, usize)> {
        self.records.iter().flat_map(|it| &it.defeats).map(|it| (it.seed, it.episode)).collect()
    }

    pub fn sample<'a>(&self, seeds: &'a [Observation]) -> Sample<'a> {
        Sample { seeds, spread: self.most - self.least }
    }

    /// The comparisons share the risk, so that it holds for all of them together.
    pub fn risk_per_comparison(&self) -> f64 {
        RISK / self.wagers.len().max(1) as f64
    }

    /// How much of the difference between two policies fallbacks could have made: each share of
    /// turns that fell back, the field's included, is taken to move that share of the spread.
    pub fn fallback_margin(&self, policy: usize, against: usize) -> f64 {
        let field = self.records.get(self.wagers.len() + 1);
        let records = [&self.records[policy], &self.records[against]].into_iter().chain(field);
        records.map(Record::fallback_rate).sum::<f64>() * (self.most - self.least)
    }

    /// True if the sequential test sets every later policy apart from the first.
    pub fn is_decided(&self) -> bool {
        let risk = self.risk_per_comparison();
        let is_apart = |policy: usize, side: f64| {
            let differences = self.records[policy].scores.minus(&self.records[0].scores);
            Wager::new(side * self.fallback_margin(policy, 0), side)
                .after(&differences)
                .has_won(risk)
        };
        // A pass over every seed waits for the running wagers, which ignore fallbacks, and grows rarer.
        let seeds = self.seeds.len();
        !self.wagers.is_empty()
            && seeds.is_multiple_of((seeds / LOOKS_PER_DOUBLING).next_power_of_two())
            && self.wagers.iter().all(|sides| sides.iter().any(|wager| wager.has_won(risk)))
            && (1..=self.wagers.len()).all(|policy| is_apart(policy, 1.0) || is_apart(policy, -1.0))
    }
}
