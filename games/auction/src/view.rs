//! What a seat may know. Models, programs, baselines and features all start from this, so whatever
//! is left out of it is a secret from them all.

use cogcade::engine::Seat;
use serde::{Deserialize, Serialize};

use crate::rules::{ALIASES, Auction};

#[derive(Serialize, Deserialize)]
pub struct View {
    /// From 0.
    pub lot: u32,
    pub of: u32,
    pub prize: u32,
    pub purse: u32,
    pub points: u32,
    pub rivals: Vec<Rival>,
}

#[derive(Serialize, Deserialize)]
pub struct Rival {
    alias: String,
    pub purse: u32,
    points: u32,
}

impl View {
    pub fn new(game: &Auction, seat: Seat) -> View {
        let Auction { lot, prize, purses, points, .. } = *game;
        let rival = |it| Rival { alias: ALIASES[it].into(), purse: purses[it], points: points[it] };
        let rivals = seat.others().map(rival).collect();
        View { lot, of: game.config.lots, prize, purse: purses[seat], points: points[seat], rivals }
    }
}
