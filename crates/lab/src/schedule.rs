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

    pub fn episodes_per_seed(&self) -> usize {
        let measured = self.measured();
        match self.schedule {
            Schedule::Field => measured * SEATS,
            Schedule::Team => measured,
            Schedule::League => measured * SEATS.div_ceil(measured),
        }
    }

    pub(crate) fn lineup(&self, seed: i64, episode: usize) -> Lineup {
        let measured = self.measured();
        match self.schedule {
            Schedule::Field => {
                let (subject, rotation) = (episode / SEATS, episode % SEATS);
                let holder = |seat: Seat| if seat.index() == rotation { subject } else { measured };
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

    pub(crate) fn measured_seats(&self, lineup: Lineup) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(move |&seat| lineup.seats[seat] < self.measured())
    }

    /// Checks that these are the rows of one whole seed of this schedule, and returns the seed.
    pub(crate) fn check_rows(&self, rows: &[Row]) -> Result<i64, String> {
        let seed = rows.first().ok_or("a seed has no rows")?.seed;
        let fits = |(episode, row): (usize, &Row)| {
            let names = self.lineup(seed, episode).seats.map(|&it| &self.fingerprint(it).name);
            (row.seed, row.episode) == (seed, episode) && row.seats.map(|it| &it.policy) == names
        };
        if rows.len() == self.episodes_per_seed() && rows.iter().enumerate().all(fits) {
            Ok(seed)
        } else {
            Err(format!("the rows of seed {seed} are not those of this evaluation"))
        }
    }
}
