//! The evidence so far, gathered one whole seed at a time.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use cogcade_engine::{BySeat, Cause, SEATS, Seat, Setup};
use cogcade_seats::Usage;

use crate::identity::Identity;
use crate::row::{Row, SeatRow};
use crate::schedule::Schedule;
use crate::summary::{Fate, Place, Refusals};

const LOSSES_PER_POLICY: usize = 3;
/// How many of a policy's first episodes are played again to see what it ordered.
const STUDIED_EPISODES: u64 = 48;

/// Each seat's part of the win. Rivals who tie share it, and a team's win is whole for each member.
pub fn win_shares(wins: BySeat<bool>, is_cooperative: bool) -> BySeat<f64> {
    let sharers = if is_cooperative { 1 } else { wins.values().filter(|&&won| won).count() };
    wins.map(|&won| if won { 1.0 / sharers as f64 } else { 0.0 })
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    sum: f64,
    pub count: u64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// A mean for each seed that had any value.
#[derive(Clone, Default)]
pub(crate) struct Series {
    pub by_seed: Vec<f64>,
    open_seed: Mean,
}

impl Series {
    fn close_seed(&mut self) {
        self.by_seed.extend(std::mem::take(&mut self.open_seed).get());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ScoredSeat {
    pub place: Place,
    pub score: f64,
}

/// All that is known of one policy, or of the field.
#[derive(Clone, Default)]
pub(crate) struct PolicyTotals {
    pub scores: Series,
    /// The same, unless the policy is also the field and held one seat. Then every seat of its
    /// episode is a sample of it, and this is the mean of all four.
    pub steady_scores: Series,
    /// Where it scored least on each seed.
    pub lowest: Vec<ScoredSeat>,
    pub roles: BTreeMap<String, Series>,
    pub seats: BySeat<Mean>,
    /// How many of its seats' scores lay outside the range.
    pub clipped: u64,
    pub wins: Mean,
    /// In a league, each seat that it held counts as one.
    pub episodes: u64,
    /// Those that it ended under strict conditions, and those that another policy ended.
    pub forfeited: u64,
    pub cut_short: u64,
    /// The ticks of its episodes, by its fate and the rule that ended them.
    pub endings: BTreeMap<(Fate, Cow<'static, str>), Mean>,
    pub asked: u64,
    pub fallbacks: BTreeMap<Cause, u64>,
    pub repairs: u64,
    pub refusals: Refusals,
    pub usage: Usage,
    /// Its losses: the worst first, and the earliest among equals.
    pub worst: Vec<ScoredSeat>,
}

impl PolicyTotals {
    pub fn fallback_rate(&self) -> f64 {
        self.fallbacks.values().sum::<u64>() as f64 / self.asked.max(1) as f64
    }

    fn add_seat(&mut self, place: Place, row: &SeatRow, score: f64, win: f64) {
        self.scores.open_seed.add(score);
        self.seats[place.seat].add(score);
        self.wins.add(win);
        self.asked += u64::from(row.asked);
        self.repairs += u64::from(row.repairs);
        self.usage += row.usage;
        for (&cause, &count) in &row.fallbacks {
            *self.fallbacks.entry(cause).or_default() += u64::from(count);
        }
        let scored = ScoredSeat { place, score };
        match self.lowest.last_mut().filter(|it| it.place.seed == place.seed) {
            Some(lowest) if score < lowest.score => *lowest = scored,
            Some(_) => {}
            None => self.lowest.push(scored),
        }
    }

    /// `seats` are those that it held.
    fn add_episode(&mut self, row: &Row, seats: &[Seat]) {
        let holds = |test: fn(&SeatRow) -> bool| seats.iter().any(|&seat| test(&row.seats[seat]));
        let fate = match () {
            () if holds(|it| it.forfeit) => Fate::Forfeited,
            () if row.is_unscored() => Fate::CutShort,
            () if holds(|it| it.win) => Fate::Won,
            () if holds(|it| !it.out) => Fate::Lost,
            () => Fate::KnockedOut,
        };
        self.episodes += 1;
        self.forfeited += u64::from(fate == Fate::Forfeited);
        self.cut_short += u64::from(fate == Fate::CutShort);
        self.endings.entry((fate, row.ending.clone())).or_default().add(row.ticks.into());
        self.refusals.add(row, seats);
    }

    fn note(&mut self, loss: ScoredSeat) {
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
    /// How many of those were played from one seat.
    pub one_seat_seeds: usize,
    pub episodes: usize,
    /// Those of the policies, and then those of the whole field.
    pub totals: Vec<PolicyTotals>,
    /// The rows of the first few seeds.
    pub studied: Vec<Row>,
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
        let entrants = identity.measured() + usize::from(!identity.field.is_empty());
        Tally {
            identity,
            range,
            is_cooperative,
            seeds: HashSet::new(),
            one_seat_seeds: 0,
            episodes: 0,
            totals: vec![PolicyTotals::default(); entrants],
            studied: Vec::new(),
        }
    }

    /// Counts the rows of one seed, and refuses a seed that it has.
    pub fn add(&mut self, rows: &[Row]) -> Result<(), String> {
        let seed = self.identity.check_rows(rows)?;
        if !self.seeds.insert(seed) {
            return Err(format!("seed {seed} has been counted already"));
        }
        if self.totals[0].episodes < STUDIED_EPISODES {
            self.studied.extend_from_slice(rows);
        }
        self.episodes += rows.len();
        self.one_seat_seeds += usize::from(rows[0].one_seat);
        rows.iter().for_each(|row| self.add_episode(row));
        for PolicyTotals { roles, scores, steady_scores, .. } in &mut self.totals {
            roles.values_mut().chain([scores, steady_scores]).for_each(Series::close_seed);
        }
        Ok(())
    }

    fn add_episode(&mut self, row: &Row) {
        let measured = self.identity.measured();
        let holders = self.identity.lineup(row.seed, row.episode).seats.map(|&it| it.min(measured));
        let (least, most) = (*self.range.start(), *self.range.end());
        // To leave out the episodes that a policy ended would reward it for breaking down when behind.
        let scores = BySeat::from_fn(|seat| {
            let forfeits =
                row.seats.iter().any(|(at, it)| it.forfeit && holders[at] == holders[seat]);
            if forfeits { least } else { row.seats[seat].score.clamp(least, most) }
        });
        let wins = win_shares(row.seats.map(|it| it.win), self.is_cooperative);
        for (seat, result) in row.seats.iter() {
            let (holder, score) = (holders[seat], scores[seat]);
            let place = Place { seed: row.seed, episode: row.episode, seat };
            let totals = &mut self.totals[holder];
            totals.add_seat(place, result, score, wins[seat]);
            totals.clipped += u64::from(!self.range.contains(&result.score));
            // Under strict conditions the field's forfeits are not the policy's.
            let is_steadied =
                row.one_seat && !self.identity.strict && self.identity.is_the_field(holder);
            let table_mean = scores.values().sum::<f64>() / SEATS as f64;
            totals.steady_scores.open_seed.add(if is_steadied { table_mean } else { score });
            if !result.role.is_empty() && self.identity.schedule != Schedule::Team {
                totals.roles.entry(result.role.to_string()).or_default().open_seed.add(score);
            }
            let held: Vec<_> = Seat::ALL.into_iter().filter(|&it| holders[it] == holder).collect();
            if row.policy.is_none() {
                totals.add_episode(row, &[seat]);
            } else if seat == held[0] {
                totals.add_episode(row, &held);
            }
            if seat == held[0] && holder < measured && held.iter().all(|&it| !row.seats[it].win) {
                totals.note(ScoredSeat {
                    place,
                    score: if row.is_unscored() { score } else { result.score },
                });
            }
        }
    }

    /// The seed and episode of each loss that is kept.
    pub fn worst_episodes(&self) -> Vec<(i64, usize)> {
        let losses = self.totals.iter().flat_map(|it| &it.worst);
        losses.map(|it| (it.place.seed, it.place.episode)).collect()
    }
}
