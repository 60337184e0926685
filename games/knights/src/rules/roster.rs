//! The players behind the heroes: their names, their balances and their shouts.
//!
//! None of this affects the battle, but all of it is hashed. The original keeps balances and shouts
//! by name, so they follow a name from wave to wave.

use std::sync::{Arc, OnceLock};

use arrayvec::{ArrayString, ArrayVec};
use cogcade_engine::config::NAME_RUNES;
use cogcade_engine::hash::ByteRun;
use cogcade_engine::{SEATS, Seat};

use crate::geometry::Point;

/// The longest shout, in ASCII characters.
pub const SHOUT_LENGTH: usize = 10;
/// How long a shout stays up.
const SHOUT_TICKS: u32 = 72;
const TICKS_BETWEEN_SHOUTS: u32 = 24;

pub type ShoutText = ArrayString<SHOUT_LENGTH>;

#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// Everyone who has ever joined.
    members: Vec<Member>,
    /// Those in the present wave, in seat order.
    pub seated: ArrayVec<Seated, SEATS>,
    /// The members of the latest full lobby.
    last_squad: Option<[usize; SEATS]>,
    /// Oldest first, and at most one for each member.
    pub shouts: ArrayVec<Shout, SEATS>,
}

#[derive(Clone, Debug)]
pub struct Member {
    name: Arc<Name>,
    /// Waves played on the red team, less those on the blue.
    pub balance: i32,
}

#[derive(Debug)]
struct Name {
    text: String,
    hashed: OnceLock<ByteRun>,
}

impl Member {
    pub fn name(&self) -> &str {
        &self.name.text
    }

    #[inline]
    pub fn hashed_name(&self) -> &ByteRun {
        self.name.hashed.get_or_init(|| ByteRun::new(self.name().as_bytes()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Seated {
    member: usize,
    pub last_shout_tick: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Shout {
    pub seat: Seat,
    pub text: ShoutText,
    pub tick: u32,
    pub at: Point,
}

impl Roster {
    pub fn join(&mut self, seat: Seat, name: &str) -> Result<(), String> {
        if seat.index() != self.seated.len() {
            return Err(format!("seat {seat} joins a lobby of {}", self.seated.len()));
        }
        if name.chars().count() > NAME_RUNES {
            return Err(format!("seat {seat} has a name of over {NAME_RUNES} characters"));
        }
        let member = self.members.iter().position(|it| it.name() == name).unwrap_or_else(|| {
            let name = Arc::new(Name { text: name.into(), hashed: OnceLock::new() });
            self.members.push(Member { name, balance: 0 });
            self.members.len() - 1
        });
        self.seated.push(Seated { member, last_shout_tick: None });
        if self.seated.is_full() {
            self.last_squad = Some(std::array::from_fn(|index| self.seated[index].member));
        }
        Ok(())
    }

    pub fn dismiss(&mut self) {
        self.seated.clear();
        self.shouts.clear();
    }

    /// The seats that have joined.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        Seat::ALL.into_iter().take(self.seated.len())
    }

    /// The player in a seat that has joined.
    pub fn member(&self, seat: Seat) -> &Member {
        &self.members[self.seated[seat.index()].member]
    }

    pub fn credit(&mut self, seat: Seat, amount: i32) {
        self.members[self.seated[seat.index()].member].balance += amount;
    }

    /// The seat's player in the latest full lobby.
    pub fn last_member(&self, seat: Seat) -> Option<&Member> {
        self.last_squad.map(|squad| &self.members[squad[seat.index()]])
    }

    /// What would be heard of a shout now: nothing, if none of it is printable or the seat has only
    /// just shouted.
    pub fn audible(&self, seat: Seat, text: &str, tick: u32) -> Option<ShoutText> {
        let mut printable = ShoutText::new();
        let runes = text.chars().filter(|rune| (' '..='~').contains(rune));
        runes.take(SHOUT_LENGTH).for_each(|rune| printable.push(rune));
        let last = self.seated.get(seat.index())?.last_shout_tick;
        let is_rested = last.is_none_or(|last| tick - last >= TICKS_BETWEEN_SHOUTS);
        ShoutText::from(printable.trim()).ok().filter(|text| is_rested && !text.is_empty())
    }

    /// Puts up a shout that is audible.
    pub fn shout(&mut self, shout: Shout) {
        let Shout { seat, tick, .. } = shout;
        let member = self.seated[seat.index()].member;
        self.seated[seat.index()].last_shout_tick = Some(tick);
        self.shouts.retain(|shout| self.seated[shout.seat.index()].member != member);
        self.shouts.push(shout);
    }

    #[inline]
    pub fn expire_shouts(&mut self, tick: u32) {
        while self.shouts.first().is_some_and(|oldest| tick - oldest.tick >= SHOUT_TICKS) {
            self.shouts.remove(0);
        }
    }
}
