//! What the seats put into a tick.

use arrayvec::ArrayVec;
use cogcade_engine::{BySeat, SEATS, Seat};

use super::buttons::Buttons;
use super::roster::ShoutText;

/// In the order in which they are made, which is hashed.
pub type Shouts = ArrayVec<(Seat, ShoutText), SEATS>;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub buttons: BySeat<Buttons>,
    pub shouts: Shouts,
}

impl Input {
    #[inline]
    pub fn holding(masks: BySeat<u8>) -> Input {
        Input { buttons: masks.map(|&mask| Buttons::holding(mask)), shouts: Shouts::new() }
    }
}
