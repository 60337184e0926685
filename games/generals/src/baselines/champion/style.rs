//! How a rival is supposed to play, judged by the standings.

use cogcade_engine::Seat;

use crate::baselines::rush::{MUSTER_TURNS, rush};
use crate::baselines::{CROWN_RESERVE, crown, sprawl};
use crate::board::Holdings;
use crate::order::{CityPolicy, Intent, Plan};
use crate::rules::{Rng, Sight};

/// One guess in so many ignores the evidence, since a rival may play like none of the styles.
const DOUBT: usize = 16;
/// Of the rivals that spread, one in so many is taken for `sprawl`, which is the less dangerous.
const SPRAWL_ODDS: usize = 4;
/// A seat that spreads takes land faster than this, until it has one cell in so many.
const TURNS_FOR_A_CELL: u32 = 2;
const SPREAD_SHARE: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Sprawl,
    /// Spreads, and attacks whoever it meets: the strongest of the constant orders.
    Brawl,
    Rush,
    Crown,
}

impl Style {
    const ALL: [Style; 4] = [Style::Sprawl, Style::Brawl, Style::Rush, Style::Crown];

    /// A view has no history, so a rival is taken for `rush` unless its totals are plainly those of
    /// another style: too much land, or the army of `crown`'s reserve.
    pub fn likeliest<const N: usize>(sight: Sight<N>, rival: Seat) -> Style {
        let (Holdings { land, army, cities }, turn) = (sight.holdings(rival), sight.turn());
        let by_pace = (turn / TURNS_FOR_A_CELL).min(turn.saturating_sub(MUSTER_TURNS));
        let most_by_rushing = 1 + by_pace.min(sight.grid().area() as u32 / SPREAD_SHARE);
        let is_hoarding = turn >= 2 * MUSTER_TURNS && army >= land + turn.min(CROWN_RESERVE);
        match cities {
            _ if land > most_by_rushing * (1 + cities) => Style::Brawl,
            0 if is_hoarding => Style::Crown,
            _ => Style::Rush,
        }
    }

    pub fn guess<const N: usize>(sight: Sight<N>, rival: Seat, rng: &mut Rng) -> Style {
        match Style::likeliest(sight, rival) {
            _ if rng.below(DOUBT) == 0 => Style::ALL[rng.below(Style::ALL.len())],
            Style::Brawl if rng.below(SPRAWL_ODDS) == 0 => Style::Sprawl,
            likeliest => likeliest,
        }
    }

    /// What it keeps on its crown.
    pub fn reserve(self) -> u32 {
        if self == Style::Crown { CROWN_RESERVE } else { 0 }
    }

    pub fn plan<const N: usize>(self, sight: Sight<N>) -> Plan {
        match self {
            Style::Sprawl => sprawl(sight),
            Style::Brawl => Plan { cities: CityPolicy::Always, ..Plan::only(Intent::Attack) },
            Style::Rush => rush(sight),
            Style::Crown => crown(sight),
        }
    }
}
