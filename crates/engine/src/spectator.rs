//! What a game tells the broadcast about itself.

use serde::Serialize;

use crate::seat::Seat;

/// Who a picture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// One seat: only what its view may hold.
    Seat(Seat),
    /// Anyone at all, players included: only what every seat may know.
    Public,
    /// Someone who may see everything.
    Spectator,
}

/// How a game's ticks lie on the broadcast's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timeline {
    /// Added to every tick that a viewer is shown.
    pub offset: u32,
    /// The longest that play can last, in ticks; for one wave, in a game that has them.
    pub play_ticks: u32,
    /// Ticks of play left on the game's clock.
    pub ticks_left: u32,
    /// Seconds until play starts, rounded up; 0 outside the countdown.
    pub lobby_seconds: u32,
}

/// A seat's line on a scoreboard.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// The seat's position among the aliases. Unlike the seat number, it is public.
    pub place: usize,
    pub alias: String,
    /// The chrome's team key.
    pub team: &'static str,
    /// Seats with the same role are interchangeable. Empty in a game without roles.
    pub role: &'static str,
    pub colour: [u8; 3],
    pub alive: bool,
    /// A few named counters, the most telling first.
    pub stats: Vec<(&'static str, i64)>,
}
