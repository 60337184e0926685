//! How a rival is supposed to play, judged by how much land the standings show it has.

use cogcade_engine::Seat;

use crate::baselines::rush::{MUSTER_TURNS, rush};
use crate::baselines::{CROWN_RESERVE, crown, sprawl};
use crate::order::Plan;
use crate::rules::{Rng, Sight};

/// One guess in so many ignores the evidence, since a rival may be no baseline at all.
const DOUBT: usize = 2;
/// How fast a seat that has left home takes land.
const TURNS_FOR_A_CELL: u32 = 3;

/// In the order in which they leave home.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Sprawl,
    Rush,
    Crown,
}

impl Style {
    const ALL: [Style; 3] = [Style::Sprawl, Style::Rush, Style::Crown];

    /// The later a style leaves home, the less land it has in the opening. A view has no history, so
    /// later on this is little more than a guess.
    pub fn likeliest<const N: usize>(sight: Sight<N>, rival: Seat) -> Style {
        let (land, turn) = (sight.holdings(rival).land, sight.turn());
        match turn.saturating_sub(TURNS_FOR_A_CELL * land.saturating_sub(1)) {
            _ if land == 1 && turn >= 2 * MUSTER_TURNS => Style::Crown,
            idle if idle >= MUSTER_TURNS => Style::Rush,
            _ => Style::Sprawl,
        }
    }

    pub fn guess<const N: usize>(sight: Sight<N>, rival: Seat, rng: &mut Rng) -> Style {
        match rng.below(DOUBT) {
            0 => Style::ALL[rng.below(Style::ALL.len())],
            _ => Style::likeliest(sight, rival),
        }
    }

    /// What it keeps on its crown.
    pub fn reserve(self) -> u32 {
        if self == Style::Crown { CROWN_RESERVE } else { 0 }
    }

    pub fn plan<const N: usize>(self, sight: Sight<N>) -> Plan {
        match self {
            Style::Sprawl => sprawl(sight),
            Style::Rush => rush(sight),
            Style::Crown => crown(sight),
        }
    }
}
