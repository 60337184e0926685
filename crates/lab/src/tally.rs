//! The evidence so far, gathered one whole seed at a time.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use cogcade_engine::{BySeat, Cause, Seat, Setup};
use cogcade_seats::Usage;

use crate::identity::Identity;
use crate::row::{Row, SeatRow};
use crate::schedule::Schedule;

const LOSSES_PER_POLICY: usize = 3;

/// Each seat's part of the win. Rivals who tie share it, and a team's win is whole for each member.
pub fn win_shares(wins: BySeat<bool>, is_cooperative: bool) -> BySeat<f64> {
    let sharers = if is_cooperative { 1 } else { wins.values().filter(|&&won| won).count() };
    wins.map(|&won| if won { 1.0 / sharers as f64 } else { 0.0 })
}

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
    pub by_seed: Vec<f64>,
    open_seed: Mean,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LostEpisode {
    pub seed: i64,
    pub episode: usize,
    pub seat: Seat,
    pub score: f64,
}

/// All that is known of one policy, or of the field.
#[derive(Clone, Default)]
pub(crate) struct PolicyTotals {
    pub scores: Series,
    pub roles: BTreeMap<String, Series>,
    pub seats: BySeat<Mean>,
    /// How many of its seats' scores lay outside the range.
    pub clipped: u64,
    pub wins: Mean,
    /// In a league, each seat that it held counts as one.
    pub episodes: u64,
    pub asked: u64,
    pub fallbacks: BTreeMap<Cause, u64>,
    pub repairs: u64,
    pub usage: Usage,
    /// The worst first, and the earliest among equals.
    pub worst: Vec<LostEpisode>,
}

impl PolicyTotals {
    pub fn fallback_rate(&self) -> f64 {
        self.fallbacks.values().sum::<u64>() as f64 / self.asked.max(1) as f64
    }

    fn add(&mut self, seat: Seat, row: &SeatRow, clipped_score: f64, win: f64) {
        self.scores.open_seed.add(clipped_score);
        self.seats[seat].add(clipped_score);
        self.clipped += u64::from(clipped_score != row.score);
        self.wins.add(win);
        self.asked += u64::from(row.asked);
        self.repairs += u64::from(row.repairs);
        self.usage += row.usage;
        for (&cause, &count) in &row.fallbacks {
            *self.fallbacks.entry(cause).or_default() += u64::from(count);
        }
    }

    fn note(&mut self, loss: LostEpisode) {
        let place = self.worst.partition_point(|it| it.score <= loss.score);
        self.worst.insert(place, loss);
        self.worst.truncate(LOSSES_PER_POLICY);
    }
}

pub(crate) struct Tally {
    pub identity: Identity,
    /// The config's declared range, to which every score is clipped.
    pub range: RangeInclusive<f64>,
    is_cooperative: bool,
    pub seeds: HashSet<i64>,
    /// Those of the policies, and then the field's.
    pub totals: Vec<PolicyTotals>,
}

impl Tally {
    pub fn new(identity: Identity, setup: &dyn Setup) -> Tally {
        Tally::with_rules(identity, setup.limits().scores.clone(), setup.game().info().cooperative)
    }

    pub fn with_rules(
        identity: Identity,
        range: RangeInclusive<f64>,
        is_cooperative: bool,
    ) -> Tally {
        let totals = vec![PolicyTotals::default(); identity.everyone().count()];
        Tally { identity, range, is_cooperative, seeds: HashSet::new(), totals }
    }

    /// Counts the rows of one seed, and refuses a seed that it has.
    pub fn add(&mut self, rows: &[Row]) -> Result<(), String> {
        let seed = self.identity.check_rows(rows)?;
        if !self.seeds.insert(seed) {
            return Err(format!("seed {seed} has been counted already"));
        }
        rows.iter().for_each(|row| self.add_episode(row));
        for totals in &mut self.totals {
            for series in totals.roles.values_mut().chain([&mut totals.scores]) {
                series.by_seed.push(std::mem::take(&mut series.open_seed).get());
            }
        }
        Ok(())
    }

    fn add_episode(&mut self, row: &Row) {
        let holders = self.identity.lineup(row.seed, row.episode).seats;
        let wins = win_shares(row.seats.map(|it| it.win), self.is_cooperative);
        for (seat, result) in row.seats.iter() {
            let score = result.score.clamp(*self.range.start(), *self.range.end());
            let totals = &mut self.totals[holders[seat]];
            totals.add(seat, result, score, wins[seat]);
            if !result.role.is_empty() && self.identity.schedule != Schedule::Team {
                totals.roles.entry(result.role.to_string()).or_default().open_seed.add(score);
            }
            let is_first_seat = !holders.0[..seat.index()].contains(&holders[seat]);
            totals.episodes += u64::from(is_first_seat || row.policy.is_none());
            let has_won = row.seats.iter().any(|(at, it)| it.win && holders[at] == holders[seat]);
            if is_first_seat && !has_won && holders[seat] < self.identity.measured() {
                let Row { seed, episode, .. } = *row;
                totals.note(LostEpisode { seed, episode, seat, score: result.score });
            }
        }
    }

    /// The seed and episode of each loss that is kept.
    pub fn worst_episodes(&self) -> Vec<(i64, usize)> {
        self.totals.iter().flat_map(|it| &it.worst).map(|it| (it.seed, it.episode)).collect()
    }
}
