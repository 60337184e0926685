//! Seats, and containers indexed by them.

use std::fmt;
use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every game has this many seats.
pub const SEATS: usize = 4;

/// A player's slot. It is not a side, a colour or a place in the join order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Seat(u8);

impl Seat {
    pub const ALL: [Seat; SEATS] = [Seat(0), Seat(1), Seat(2), Seat(3)];

    #[inline]
    pub const fn new(index: usize) -> Option<Seat> {
        if index < SEATS { Some(Seat(index as u8)) } else { None }
    }

    #[inline]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and lets the compiler drop bounds checks.
        self.0 as usize % SEATS
    }

    /// The other three seats, in seat order.
    pub fn others(self) -> impl Iterator<Item = Seat> {
        Seat::ALL.into_iter().filter(move |&other| other != self)
    }
}

/// On the wire, no seat is -1.
#[inline]
pub fn seat_or_none(seat: Option<Seat>) -> i32 {
    seat.map_or(-1, |seat| seat.index() as i32)
}

impl TryFrom<u64> for Seat {
    type Error = String;

    fn try_from(index: u64) -> Result<Seat, String> {
        let seat = usize::try_from(index).ok().and_then(Seat::new);
        seat.ok_or_else(|| format!("there is no seat {index}: seats are 0 to {}", SEATS - 1))
    }
}

impl From<Seat> for u64 {
    fn from(seat: Seat) -> u64 {
        seat.0.into()
    }
}

impl std::str::FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Seat, String> {
        text.parse::<u64>().map_err(|_| format!("{text:?} is not a seat number"))?.try_into()
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One value for each seat. In JSON it is an array of four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct BySeat<T>(pub [T; SEATS]);

impl<T> BySeat<T> {
    #[inline]
    pub fn from_fn(make: impl FnMut(Seat) -> T) -> Self {
        BySeat(Seat::ALL.map(make))
    }

    #[inline]
    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> BySeat<U> {
        BySeat(self.0.each_ref().map(convert))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Seat, &T)> {
        Seat::ALL.into_iter().zip(&self.0)
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Seat, &mut T)> {
        Seat::ALL.into_iter().zip(&mut self.0)
    }

    #[inline]
    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}
