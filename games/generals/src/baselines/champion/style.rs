//! How a rival is supposed to play, judged by when the standings first showed it taking land.

use crate::baselines::rush::{MUSTER_TURNS, rush};
use crate::baselines::{CROWN_RESERVE, crown, sprawl};
use crate::order::Plan;
use crate::rules::{Rng, Sight};

/// One guess in so many ignores the evidence, since a rival may be no baseline at all.
const DOUBT: usize = 8;

/// In the order in which they leave home.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Sprawl,
    Rush,
    Crown,
}

impl Style {
    const ALL: [Style; 3] = [Style::Sprawl, Style::Rush, Style::Crown];

    /// The style of a seat that was idle until this turn.
    pub fn after(idle_until: u32) -> Style {
        Style::ALL[((idle_until / MUSTER_TURNS) as usize).min(Style::Crown as usize)]
    }

    pub fn guess(idle_until: u32, turn: u32, rng: &mut Rng) -> Style {
        let likeliest = Style::after(idle_until);
        let possible = match rng.below(DOUBT) {
            0 => &Style::ALL[..],
            _ if idle_until == turn => &Style::ALL[likeliest as usize..],
            _ => return likeliest,
        };
        possible[rng.below(possible.len())]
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
