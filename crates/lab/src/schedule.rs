//! Who plays whom on a seed. It follows from an identity alone, so stored rows can be read without
//! their policies.

use cogcade_engine::{BySeat, SEATS, Seat};
use serde::{Deserialize, Serialize};

use crate::identity::{Identity, draw};
use crate::row::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// Each policy takes each seat in turn, and the field holds the other three.
    Field,
    /// Each policy holds all four seats.
    Team,
    /// The policies meet each other.
    League,
}

/// An episode that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Planned {
    pub seed: i64,
    /// Its place among all the episodes that its seed can have.
    pub episode: usize,
    /// Indices into the policies, and then the field.
    pub seats: BySeat<usize>,
    /// Its seed is played from one seat, not from all four.
    pub one_seat: bool,
}

/// The policies of one episode, as indices into [`Identity::everyone`].
#[derive(Clone, Copy)]
pub(crate) struct Lineup {
    pub seats: BySeat<usize>,
    /// The policy that is measured. A league measures every seat, and so has none.
    pub subject: Option<usize>,
    pub rotation: usize,
}

impl Identity {
    /// How many policies there are besides the field.
    pub(crate) fn measured(&self) -> usize {
        self.policies.len()
    }

    /// For a seed that is played in full.
    pub fn episodes_per_seed(&self) -> usize {
        let measured = self.measured();
        match self.schedule {
            Schedule::Field => measured * SEATS,
            Schedule::Team => measured,
            Schedule::League => measured * SEATS.div_ceil(measured),
        }
    }

    /// How many episodes a seed has. `one_seat` matters only against a field.
    pub(crate) fn plan_length(&self, one_seat: bool) -> usize {
        let is_cut = one_seat && self.schedule == Schedule::Field;
        if is_cut { self.measured() } else { self.episodes_per_seed() }
    }

    /// The episodes of a seed. With `one_seat`, every policy meets the field from the same one seat,
    /// which is drawn at random, so that its score estimates the mean over all four.
    pub fn plan(&self, seed: i64, one_seat: bool) -> Vec<Planned> {
        (0..self.plan_length(one_seat)).map(|index| self.planned(seed, index, one_seat)).collect()
    }

    pub(crate) fn planned(&self, seed: i64, index: usize, one_seat: bool) -> Planned {
        let one_seat = one_seat && self.schedule == Schedule::Field;
        let episode = if one_seat { index * SEATS + pick(&("seat", seed), SEATS) } else { index };
        Planned { seed, episode, seats: self.lineup(seed, episode).seats, one_seat }
    }

    pub(crate) fn lineup(&self, seed: i64, episode: usize) -> Lineup {
        let measured = self.measured();
        match self.schedule {
            Schedule::Field => {
                let (subject, rotation) = (episode / SEATS, episode % SEATS);
                let holder = |seat: Seat| match self.field.len() {
                    _ if seat.index() == rotation => subject,
                    1 => measured,
                    // Every policy meets the same rivals in the same seats.
                    mix => measured + pick(&("field", seed, rotation, seat), mix),
                };
                Lineup { seats: BySeat::from_fn(holder), subject: Some(subject), rotation }
            }
            Schedule::Team => {
                Lineup { seats: BySeat([episode; SEATS]), subject: Some(episode), rotation: 0 }
            }
            Schedule::League => {
                // The seed shuffles the policies into a ring, which turns past the four seats.
                let mut ring: Vec<_> = (0..self.episodes_per_seed()).collect();
                ring.sort_by_cached_key(|&place| draw(&(seed, place)));
                let holder = |seat: Seat| ring[(episode + seat.index()) % ring.len()] % measured;
                Lineup { seats: BySeat::from_fn(holder), subject: None, rotation: episode }
            }
        }
    }

    /// The episode in which another policy has the place that this episode's subject has.
    pub(crate) fn counterpart(&self, episode: usize, policy: usize) -> usize {
        match self.schedule {
            Schedule::Field => policy * SEATS + episode % SEATS,
            Schedule::Team => policy,
            Schedule::League => episode,
        }
    }

    pub(crate) fn measured_seats(&self, lineup: Lineup) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(move |&seat| lineup.seats[seat] < self.measured())
    }

    /// Checks that these are the rows of one whole seed of this schedule, and returns the seed.
    pub(crate) fn check_rows(&self, rows: &[Row]) -> Result<i64, String> {
        let &Row { seed, one_seat, .. } = rows.first().ok_or("a seed has no rows")?;
        let fits = |(index, row): (usize, &Row)| {
            let planned = self.planned(seed, index, one_seat);
            let names = planned.seats.map(|&it| &self.fingerprint(it).name);
            (row.seed, row.episode, row.one_seat) == (seed, planned.episode, planned.one_seat)
                && row.seats.map(|it| &it.policy) == names
        };
        if rows.len() == self.plan_length(one_seat) && rows.iter().enumerate().all(fits) {
            Ok(seed)
        } else {
            Err(format!("the rows of seed {seed} are not those of this evaluation"))
        }
    }
}

fn pick(key: &impl Serialize, choices: usize) -> usize {
    (draw(key) % choices as u64) as usize
}
